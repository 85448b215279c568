"""A copy of the fields that articles are counted by, stored by column, so that a million are counted in milliseconds.

A rollup would serve only the groupings that it was made for, and no search. Columns serve any: the index gives ids,
and NumPy does the rest. They are written in the transaction that changes the articles, so they are never behind.
"""

from socialminer.corpus.select.columns.arrays import NAMES, ColumnTable, Mask, Numbers, tone_towards, tones_in
from socialminer.corpus.select.columns.storage import (
    extend,
    from_articles,
    load,
    read_block,
    rebuild,
    refresh,
    set_derived,
)

__all__ = [
    "NAMES",
    "ColumnTable",
    "Mask",
    "Numbers",
    "extend",
    "from_articles",
    "load",
    "read_block",
    "rebuild",
    "refresh",
    "set_derived",
    "tone_towards",
    "tones_in",
]
