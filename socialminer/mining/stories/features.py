"""Groups of documents as vectors, weighed against everything the domain has said so far."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from socialminer.mining.stories.tuning import Likeness
from socialminer.mining.text.embedding import Encoder, unit_rows
from socialminer.mining.text.words import Word
from socialminer.mining.topics.types import Document, TopicSettings
from socialminer.mining.topics.window import read_window, row_numbers

Floats = NDArray[np.float32]

COLUMNS = 2**18  # Stems are hashed into these, so a saved state needs no vocabulary.
DIMENSIONS = 256


@dataclass(frozen=True, slots=True)
class Profiles:
    """One row for each group: the share of its documents that hold each word, and their mean embedding."""

    words: sparse.csr_array
    meaning: Floats

    @staticmethod
    def empty() -> "Profiles":
        return Profiles(sparse.csr_array((0, COLUMNS), dtype=np.float32), np.zeros((0, DIMENSIONS), np.float32))

    def take(self, rows: NDArray) -> "Profiles":
        return Profiles(self.words[rows], self.meaning[rows])

    def followed_by(self, other: "Profiles") -> "Profiles":
        return Profiles(sparse.vstack([self.words, other.words], "csr"), np.vstack([self.meaning, other.meaning]))

    def of_groups(self, groups: Sequence[Sequence[int]]) -> "Profiles":
        rows = np.array([row for group in groups for row in group], int)
        numbers = np.repeat(np.arange(len(groups)), np.array([len(group) for group in groups], int))
        return self.averaged(rows, numbers, np.ones(len(rows)), len(groups))

    def averaged(self, rows: NDArray, groups: NDArray, weights: NDArray, size: int) -> "Profiles":
        """`size` new rows: each of `rows` goes into its group with its weight."""
        shares = (weights / np.bincount(groups, weights, size)[groups]).astype(np.float32)
        mixer = sparse.csr_array((shares, (groups, rows)), (size, len(self.meaning)))
        return Profiles(mixer @ self.words, mixer @ self.meaning)


@dataclass(frozen=True, slots=True)
class Vectors:
    words: sparse.csr_array
    meaning: Floats
    focus: Floats  # Squared length of the group's mean: 1 when all its documents say the same.

    def take(self, rows: NDArray) -> "Vectors":
        return Vectors(self.words[rows], self.meaning[rows], self.focus[rows])

    def products(self, other: "Vectors") -> Floats:
        """(own rows, other's rows)"""
        return self.meaning @ other.meaning.T + (self.words @ other.words.T).toarray()

    def products_with(self, row: int) -> Floats:
        own = slice(*self.words.indptr[row : row + 2])
        words = np.zeros(COLUMNS, np.float32)
        words[self.words.indices[own]] = self.words.data[own]
        return self.meaning @ self.meaning[row] + self.words @ words

    def likeness(self, other: "Vectors", tuning: Likeness) -> Floats:
        return self.products(other) * allowance(self.focus, tuning)[:, None] * allowance(other.focus, tuning)


def allowance(focus: Floats, tuning: Likeness) -> Floats:
    return np.maximum(focus, 0.1) ** np.float32(-tuning.breadth_allowance / 2)


@dataclass(slots=True)
class Background:
    """What is ordinary in a domain. Old days fade out."""

    counts: Floats  # (3, COLUMNS): documents with a word; those in sentence case; those that capitalise it.
    meaning: Floats  # The sum of the embeddings.
    documents: Floats  # Their number, as an array of one.

    @staticmethod
    def empty() -> "Background":
        return Background(*(np.zeros(shape, np.float32) for shape in ((3, COLUMNS), DIMENSIONS, 1)))

    def age(self, days: int, tuning: Likeness) -> None:
        for values in (self.counts, self.meaning, self.documents):
            values *= 0.5 ** (days / tuning.half_life_days)

    def read(
        self, documents: Sequence[Document], unseen: Sequence[bool], settings: TopicSettings, encode: Encoder
    ) -> Profiles:
        """A profile for each document. Those not seen before become part of the background."""
        window = read_window(documents, settings)
        columns = np.array([_column(stem) for stem in window.stems], np.int32)[window.counts.indices]
        words = sparse.csr_array((window.counts.data, columns, window.counts.indptr), (len(documents), COLUMNS))
        words = words.sign()
        meaning = unit_rows(encode(window.headlines))

        new = np.flatnonzero(unseen)
        cased = [word for n in new for word in _case_evidence(window.words[n])]
        np.add.at(self.counts[0], words[new].indices, 1)
        np.add.at(self.counts[1], [_column(word.stem) for word in cased], 1)
        np.add.at(self.counts[2], [_column(word.stem) for word in cased if not word.text.islower()], 1)
        self.meaning += meaning[new].sum(axis=0)
        self.documents += len(new)
        return Profiles(words, meaning)

    def weigh(self, profiles: Profiles, tuning: Likeness) -> Vectors:
        """Vectors whose dot product is the mean likeness between two groups' documents."""
        words = profiles.words.copy()
        holding, cased, capitalised = self.counts[:, words.indices]
        weights = np.log((self.documents + 20) / (holding + 2)) * (1 + tuning.name_boost * capitalised / (cased + 0.3))
        rows = row_numbers(words)
        squares = np.bincount(rows, words.data * weights**2, words.shape[0]) + 1e-9
        words.data *= weights * np.sqrt((1 - tuning.meaning_share) / squares).astype(np.float32)[rows]

        centre = self.meaning / (self.documents + 10)
        squares = np.maximum(1 - 2 * profiles.meaning @ centre + centre @ centre, 0.05)
        # A document without words, such as a lone emoji or link, is like nothing.
        scale = np.sqrt(tuning.meaning_share / squares) * (np.diff(words.indptr) > 0)
        meaning = (profiles.meaning - centre) * scale[:, None]
        focus = np.bincount(rows, words.data**2, words.shape[0]) + np.einsum("ij,ij->i", meaning, meaning)
        return Vectors(words, meaning, focus.astype(np.float32))


@lru_cache(maxsize=100_000)
def _column(stem: str) -> int:
    return zlib.crc32(stem.encode()) % COLUMNS


def _case_evidence(words: Sequence[Word]) -> list[Word]:
    """The words whose case tells whether they are names: not the first, and none in A Title Like This."""
    later = [word for word in words[1:] if word.text[0].isalpha()]
    return later if 4 * sum(word.text.islower() for word in later) >= len(later) else []
