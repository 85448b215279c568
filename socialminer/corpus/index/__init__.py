"""The full-text index: our own tokens in SQLite's FTS5 or PostgreSQL's tsvector, with the same answers from both."""

from .search import narrow
from .storage import create, drop, remove, write

__all__ = ["create", "drop", "narrow", "remove", "write"]
