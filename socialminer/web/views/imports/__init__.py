"""Uploading files, checking how they are read, and the account of what was imported."""
