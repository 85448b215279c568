"""The full-text index: our own tokens in SQLite's FTS5 or PostgreSQL's tsvector, with the same answers from both."""

from socialminer.corpus.select.index.limits import Allowance, SearchStopped, TooBusy, limited
from socialminer.corpus.select.index.search import columns_read, mask
from socialminer.corpus.select.index.storage import (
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
