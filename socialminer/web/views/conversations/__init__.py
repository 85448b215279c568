"""Themes, communities and experts."""
