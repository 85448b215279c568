"""A window's documents as words and as a matrix of term counts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from socialminer.mining.text.titles import bare_title
from socialminer.mining.text.words import Word, all_words, stem
from socialminer.mining.topics.types import Document, TopicSettings


@dataclass(frozen=True, slots=True)
class Window:
    documents: Sequence[Document]
    language: str  # The commonest one, which also serves documents whose own is unknown.
    headlines: list[str]  # Titles without their outlets' additions; an untitled post's opening.
    words: list[tuple[Word, ...]]  # The headlines' words, stop words included.
    stems: list[str]  # The columns of `counts`, sorted.
    counts: sparse.csr_array  # (documents, stems)
    keywords: frozenset[str]  # Stems of the domain's own words.


def read_window(documents: Sequence[Document], settings: TopicSettings) -> Window:
    languages = Counter(document.language for document in documents if document.language)
    language = max(sorted(languages), key=languages.__getitem__, default="en")
    read = [_read(d.title or d.lead, d.outlet, d.language or language) for d in documents]
    keywords = {word.lower for keyword in settings.keywords for word in all_words(keyword, language) if word.stem}
    banned = {word.lower for text in settings.stop_words for word in all_words(text, language)}
    banned_stems = {stem(word, each) for word in banned for each in {language, *languages}}
    words = [words for _, words in read]
    stems = sorted({word.stem for row in words for word in row} - banned_stems - {""})
    counts = count_matrix([[word.stem for word in row] for row in words], stems)
    keyword_stems = frozenset(stem(word, language) for word in keywords)
    return Window(documents, language, [text for text, _ in read], words, stems, counts, keyword_stems)


def count_matrix(rows: Sequence[Sequence[str]], columns: Sequence[str]) -> sparse.csr_array:
    """How often each row holds each column's string."""
    index = {name: column for column, name in enumerate(columns)}
    kept = [[index[name] for name in row if name in index] for row in rows]
    ends = np.cumsum([0, *map(len, kept)])
    indices = np.array([column for row in kept for column in row], np.int32)
    counts = sparse.csr_array((np.ones(len(indices), np.float32), indices, ends), (len(rows), len(columns)))
    counts.sum_duplicates()
    return counts


def document_frequencies(counts: sparse.csr_array) -> NDArray[np.intp]:
    return np.bincount(counts.indices, minlength=counts.shape[1])


def weigh(counts: sparse.csr_array, weights: NDArray[np.floating]) -> sparse.csr_array:
    """Multiply each column by its weight, then scale each row to length 1."""
    matrix = counts.copy()
    matrix.data *= weights[matrix.indices].astype(np.float32)
    matrix.eliminate_zeros()
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    matrix.data /= np.sqrt(np.bincount(rows, matrix.data**2))[rows]
    return matrix


@lru_cache(maxsize=60_000)  # Windows overlap, so each document is read at least twice.
def _read(title: str, outlet: str, language: str) -> tuple[str, tuple[Word, ...]]:
    headline = bare_title(title, outlet)
    return headline, tuple(all_words(headline, language))
