"""Explore: the list of any Selection, and what can be done with it."""
