"""The full-text index: our own tokens in SQLite's FTS5 or PostgreSQL's tsvector, with the same answers from both."""

from .search import condition, narrow
from .storage import create, drop, remove, write

__all__ = ["condition", "create", "drop", "narrow", "remove", "write"]
