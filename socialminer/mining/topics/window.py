"""A window's documents as words and as a matrix of term counts."""

import unicodedata
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, compress, repeat
from operator import itemgetter
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from socialminer.mining.text.titles import bare_title
from socialminer.mining.text.words import Word, all_words, content_words, stem
from socialminer.mining.topics.types import Document, TopicSettings

_TELLING_TITLE = 4  # A title with fewer content words says little,
_LEAD_WORDS = 15  # and is followed by this many from the text.
_MAX_HEADLINE = 500

Name = TypeVar("Name", str, tuple[str, str])


@dataclass(frozen=True, slots=True)
class Window:
    documents: Sequence[Document]
    languages: list[str]  # A document whose own language is unknown takes the window's commonest.
    headlines: list[str]  # Titles without their outlets' additions; for an untitled post, its opening.
    headline_words: list[tuple[Word, ...]]  # Without those that `words` borrows from the lead.
    words: list[tuple[Word, ...]]  # Each document's content words.
    lexicon: list[Word]  # The columns of `uses`: each distinct word once, sorted by its text.
    uses: sparse.csr_array  # (documents, lexicon)
    stems: list[str]  # The columns of `counts`, sorted.
    counts: sparse.csr_array  # (documents, stems)
    keywords: frozenset[str]  # Stems of the domain's own words.
    banned: frozenset[str]  # Stems of the analyst's stop words.


@dataclass(frozen=True, slots=True)
class Factor:
    members: NDArray[np.intp]  # Positions in the window's documents.
    fits: NDArray[np.floating]  # From 0 to 1, one for each member.
    columns: NDArray[np.integer]  # Positions in the window's stems.
    weights: NDArray[np.floating]  # One for each column.


def read_window(documents: Sequence[Document], settings: TopicSettings, *, with_leads: bool = True) -> Window:
    known = Counter(document.language for document in documents if document.language)
    commonest = max(sorted(known), key=known.__getitem__, default="en")
    languages = [document.language or commonest for document in documents]
    keywords = _stems(settings.keywords, set(languages))
    banned = _stems(settings.stop_words, set(languages))
    # A brand called "Next" or "On" is no stop word, but the "of" in "Bank of America" stays one.
    protected = frozenset(text.lower() for text in settings.keywords if " " not in text)

    headlines, headline_words, words = [], [], []
    for document, language in zip(documents, languages, strict=True):
        headline, row = _read(document.title or document.lead, document.outlet, language, protected)
        from_lead: tuple[Word, ...] = ()
        if with_leads and document.title and document.lead and _says_little(row, keywords):
            from_lead = _read(document.lead, "", language, protected)[1][:_LEAD_WORDS]
        if banned:
            row, from_lead = (tuple(word for word in part if word.stem not in banned) for part in (row, from_lead))
        headlines.append(headline)
        headline_words.append(row)
        words.append(row + from_lead)
    lexicon = sorted(dict.fromkeys(chain.from_iterable(words)), key=itemgetter(0))
    uses = count_matrix(words, lexicon)
    stems, counts = pool_columns(uses, [word.stem for word in lexicon])
    return Window(
        documents, languages, headlines, headline_words, words, lexicon, uses, stems, counts, keywords, banned
    )


def count_matrix(rows: Sequence[Sequence[Hashable]], columns: Sequence[Hashable]) -> sparse.csr_array:
    """How often each row holds each column's value. Other values are ignored."""
    index = {name: column for column, name in enumerate(columns)}
    found = np.fromiter(map(index.get, chain.from_iterable(rows), repeat(-1)), np.int32)
    kept = found >= 0
    ends = np.concatenate([[0], np.cumsum(kept)])[np.cumsum([0, *map(len, rows)])].astype(np.int32)
    counts = sparse.csr_array((np.ones(ends[-1], np.float32), found[kept], ends), (len(rows), len(columns)))
    counts.sum_duplicates()
    return counts


def pool_columns(counts: sparse.csr_array, names: Sequence[Name]) -> tuple[list[Name], sparse.csr_array]:
    """Add up the columns that share a name, and drop the empty ones. Returns the remaining names too, sorted."""
    distinct = sorted(dict.fromkeys(compress(names, document_frequencies(counts).tolist())))
    index = {name: column for column, name in enumerate(distinct)}
    columns = np.fromiter(map(index.get, names, repeat(-1)), np.int32, len(names))[counts.indices]
    pooled = sparse.csr_array((counts.data, columns, counts.indptr), (counts.shape[0], len(distinct)), copy=True)
    pooled.sum_duplicates()
    return distinct, pooled


def document_frequencies(counts: sparse.csr_array) -> NDArray[np.intp]:
    return np.bincount(counts.indices, minlength=counts.shape[1])


def row_numbers(matrix: sparse.csr_array) -> NDArray[np.intp]:
    """The row of each stored value."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def weigh(counts: sparse.csr_array, weights: NDArray[np.floating]) -> sparse.csr_array:
    """Multiply each column by its weight, then scale each row to length 1."""
    matrix = counts.copy()
    matrix.data *= weights[matrix.indices].astype(np.float32)
    matrix.eliminate_zeros()
    rows = row_numbers(matrix)
    matrix.data /= np.sqrt(np.bincount(rows, matrix.data**2))[rows]
    return matrix


@lru_cache(maxsize=50_000)  # Windows overlap, so each document is read at least twice.
def _read(text: str, outlet: str, language: str, protected: frozenset[str]) -> tuple[str, tuple[Word, ...]]:
    headline = bare_title(unicodedata.normalize("NFC", text[:_MAX_HEADLINE]), outlet)
    if not protected:
        return headline, tuple(content_words(headline, language))
    words = all_words(headline, language)
    restored = (word._replace(stem=stem(word.lower, language)) if word.lower in protected else word for word in words)
    return headline, tuple(word for word in restored if word.stem)


def _says_little(words: Sequence[Word], keywords: frozenset[str]) -> bool:
    return sum(word.stem not in keywords for word in words) < _TELLING_TITLE


def _stems(texts: Sequence[str], languages: set[str]) -> frozenset[str]:
    return frozenset(
        stem(word.lower, language) for text in texts for language in languages for word in all_words(text, language)
    )
