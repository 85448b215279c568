"""Runs and their topics: fitting them window by window, and reading them."""
