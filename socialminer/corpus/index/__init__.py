"""The full-text index: our own tokens in SQLite's FTS5 or PostgreSQL's tsvector, with the same answers from both."""

from .limits import Allowance, SearchStopped, TooBusy, limited
from .search import columns_read, mask
from .storage import (
    Entry,
    create,
    entries,
    entries_for,
    id_after,
    lost_words,
    purge,
    rebuild_words,
    refresh,
    remove,
    write,
)

__all__ = [
    "Allowance",
    "Entry",
    "SearchStopped",
    "TooBusy",
    "columns_read",
    "create",
    "entries",
    "entries_for",
    "id_after",
    "limited",
    "lost_words",
    "mask",
    "purge",
    "rebuild_words",
    "refresh",
    "remove",
    "write",
]
