"""The full-text index: our own tokens in SQLite's FTS5 or PostgreSQL's tsvector, with the same answers from both."""

from .limits import Allowance, SearchStopped, TooBusy, limited
from .search import columns_read, mask
from .storage import create, purge, remove, write

__all__ = [
    "Allowance",
    "SearchStopped",
    "TooBusy",
    "columns_read",
    "create",
    "limited",
    "mask",
    "purge",
    "remove",
    "write",
]
