"""One module for each format. `table` lists them."""
