"""Uploaded files that wait for the analyst to check how they are read, and the answers that were saved."""
