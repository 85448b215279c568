"""Brands against each other, and periods against each other, like with like."""
