"""From bytes to a grid of text cells, with one module for each kind of file."""
