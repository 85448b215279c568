"""The one way out. `selection.Selection` is where every count, list and export begins."""
