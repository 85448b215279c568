"""The built-in embeddings: a vector for each word or part of a word, added up. `training/distil.py` makes them."""

import gzip
import re
import unicodedata
import zlib
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

PIECES = Path(__file__).with_name("weights") / "pieces.txt.gz"  # Sorted, in lower case, one a line.
VECTORS = PIECES.with_name("vectors.npy")  # A ROW for each piece, then the spare ones.

DIMENSIONS = 256
LEVELS = np.arange(16, dtype=np.float32) - 7.5  # A coordinate is one of these, times its row's scale.
ROW = np.dtype([("scale", "<f2"), ("codes", "u1", DIMENSIONS // 2)])
# Random vectors, for letters that no piece has. A word in such a script is then like itself and like nothing else.
SPARE_ROWS = 1024
INSIDE = "##"  # Marks a piece that continues a word.

_PAIRS = np.column_stack([LEVELS.repeat(16), np.tile(LEVELS, 16)])  # The two coordinates in each byte.
_SPACED_LETTER = re.compile(r"[0-9a-z\u00c0-\u0963\uac00-\ud7af]")
_MAX_CHARACTERS = 2000


def encode_words(texts: Sequence[str]) -> NDArray[np.float32]:
    """The sum of each text's vectors. Case and word order do not matter."""
    words = [text[:_MAX_CHARACTERS].split() for text in texts]
    rows = list(map(_rows_of, chain.from_iterable(words)))
    ends = np.cumsum([0, *map(len, rows)])[np.cumsum([0, *map(len, words)])]
    used, columns = np.unique(np.fromiter(chain.from_iterable(rows), np.int32, ends[-1]), return_inverse=True)
    stored = _table()[used]
    counts = sparse.csr_array((stored["scale"].astype(np.float32)[columns], columns, ends), (len(texts), len(used)))
    return counts @ _PAIRS.take(stored["codes"], axis=0).reshape(len(used), DIMENSIONS)


@lru_cache(maxsize=200_000)
def _rows_of(word: str) -> tuple[int, ...]:
    """Cut the word into pieces from the left, each as long as can be."""
    word = unicodedata.normalize("NFKC", word).lower()
    pieces, rows, start = _pieces(), [], 0
    while start < len(word):
        mark = INSIDE if start and _SPACED_LETTER.match(word, start - 1) and _SPACED_LETTER.match(word, start) else ""
        row = _longest_prefix(pieces, mark + word[start:], len(mark))
        if row is not None:
            rows.append(row)
        elif word[start].isalnum():
            rows.append(len(pieces) + zlib.crc32(word[start:].encode(errors="replace")) % SPARE_ROWS)
        start += 1 if row is None else len(pieces[row]) - len(mark)
    return tuple(rows)


def _longest_prefix(pieces: list[str], text: str, longer_than: int) -> int | None:
    """The position of the longest piece that begins `text`."""
    while len(text) > longer_than:
        row = bisect_right(pieces, text) - 1
        if text.startswith(pieces[row]):
            return row if len(pieces[row]) > longer_than else None
        # Any piece that begins the text sorts before this one, and so begins it too.
        text = text[: min(len(text) - 1, len(pieces[row]) - 1)]
    return None


@cache
def _pieces() -> list[str]:
    return gzip.decompress(PIECES.read_bytes()).decode().split("\n")


@cache
def _table() -> NDArray[np.void]:
    return np.load(VECTORS, mmap_mode="r")  # Processes share it, and read only the rows that they use.
