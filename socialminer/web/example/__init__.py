"""The example domain: an invented e-bike brand, its rivals and sixty days of talk about them."""
