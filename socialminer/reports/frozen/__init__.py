"""Reports that no longer change: freezing, sharing and erasing a person from them."""
