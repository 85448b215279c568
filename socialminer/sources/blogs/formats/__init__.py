"""Readers of the feed formats. Each reports what a feed states, and `feeds` decides what that means."""
