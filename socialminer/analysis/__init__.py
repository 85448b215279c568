"""Reads the corpus, calls the mathematics and stores the results."""
