"""The example domain: an invented e-bike brand, its rivals and three months of talk about them."""
