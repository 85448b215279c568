"""Following subjects across runs."""
