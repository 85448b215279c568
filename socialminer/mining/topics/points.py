"""Documents as points whose dot product is their similarity: shared words, like meaning and common links."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from socialminer.mining.text.embedding import Encoders, Vectors, unit_rows
from socialminer.mining.topics.tuning import Similarity
from socialminer.mining.topics.types import Document
from socialminer.mining.topics.window import (
    Window,
    count_matrix,
    document_frequencies,
    pool_columns,
    row_numbers,
    weigh,
)


@dataclass(frozen=True, slots=True)
class Points:
    exact: sparse.csr_array  # (points, stems + links)
    meaning: Vectors  # (points, dimensions)

    def __len__(self) -> int:
        return len(self.meaning)

    def take(self, rows: NDArray[np.intp]) -> "Points":
        return Points(self.exact[rows], self.meaning[rows])

    def combine(self, weights: sparse.csr_array) -> "Points":
        """A weighted sum of points for each row of `weights`."""
        return Points(weights @ self.exact, weights @ self.meaning)

    def similarities(self, others: "Points") -> Vectors:
        matrix = self.meaning @ others.meaning.T
        matrix += (self.exact @ others.exact.T).toarray()
        return matrix

    def squares(self) -> Vectors:
        """Each point's similarity to itself."""
        exact = np.bincount(row_numbers(self.exact), self.exact.data**2, len(self)).astype(np.float32)
        return exact + np.einsum("ij,ij->i", self.meaning, self.meaning)


@dataclass(frozen=True, slots=True)
class Space:
    """A window's distinct documents. Copies are one point, so that syndication cannot bend a topic."""

    point_of: NDArray[np.intp]  # For each document.
    points: Points
    present: sparse.csr_array  # (points, stems): 1 where the point has the stem.
    tf_idf: sparse.csr_array  # (points, stems), rows of length 1.
    links: sparse.csr_array  # (points, addresses), rows of length 1 at most.
    specificity: NDArray[np.floating]  # For each stem: about 1, less for a word that is common in the language.
    crowding: float  # The mean likeness of two points: near 0 for general news, 0.3 for news of one brand.


def place(window: Window, encoders: Encoders, tuning: Similarity) -> Space:
    links = link_features(window.documents)
    point_of, firsts = _distinct(window, links)
    size = len(firsts)
    present = window.counts[firsts].sign()
    frequencies = document_frequencies(present)

    words, uses = pool_columns(window.uses[firsts], [(word.lower, word.stem) for word in window.lexicon])
    column_of = {stem: column for column, stem in enumerate(window.stems)}
    stem_of = np.array([column_of[stem] for _, stem in words], np.intp)
    vectors = encoders.words([lower for lower, _ in words])
    has_word = uses.sign()
    specificity = _specificity(vectors, stem_of, len(window.stems), tuning)

    distinctive = _distinctiveness(window, frequencies, size, tuning)
    weights = (
        _idf(frequencies, size, tuning) * specificity * distinctive * np.where(frequencies > 1, 1, tuning.unshared)
    )
    tf_idf = weigh(present, weights)

    languages = np.array(window.languages)[firsts]
    # To the model, one number is much like another.
    meaningful = distinctive[stem_of] * np.array([tuning.number if lower[0].isdigit() else 1 for lower, _ in words])
    meaning = _centred(unit_rows(weigh(has_word, meaningful) @ vectors), languages, tuning.centring, tuning)
    if encoders.sentences:
        sentences = _centred(unit_rows(encoders.sentences([window.headlines[n] for n in firsts])), languages, 1, tuning)
        meaning = np.hstack([meaning, sentences]) * np.float32(0.5**0.5)

    exact = tf_idf * np.float32((1 - tuning.meaning_share) ** 0.5)
    cited = link_matrix(links, point_of, meaning, tuning)
    if cited.nnz:
        exact = sparse.hstack([exact, cited * np.float32(tuning.link_bonus**0.5)], format="csr")
    points = Points(exact, meaning * np.float32(tuning.meaning_share**0.5))
    return Space(point_of, points, present, tf_idf, cited, specificity, _mean_likeness(unit_rows(has_word @ vectors)))


def _distinct(window: Window, links: list[tuple[int, ...]]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Each document's point, and each point's first document: by headline, so that their order cannot matter."""
    columns, ends = window.counts.indices.tolist(), window.counts.indptr.tolist()
    # Documents without words are no copies of one another.
    keys = [tuple(columns[start:end]) or (-1, *links[n], n) for n, (start, end) in enumerate(pairwise(ends))]
    first_of: dict[tuple[int, ...], int] = {}
    for position in sorted(range(len(keys)), key=window.headlines.__getitem__):
        first_of.setdefault(keys[position], position)
    number = {key: n for n, key in enumerate(first_of)}
    return np.array([number[key] for key in keys], np.intp), np.array(list(first_of.values()), np.intp)


def _specificity(vectors: Vectors, stem_of: NDArray[np.intp], stems: int, tuning: Similarity) -> NDArray[np.floating]:
    """A static vector's length stands in for the word's rarity in the language, which one window cannot show."""
    norms = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    mean = np.bincount(stem_of, norms, stems) / np.maximum(np.bincount(stem_of, minlength=stems), 1)
    return mean**tuning.specificity_power


def _distinctiveness(
    window: Window, frequencies: NDArray[np.intp], size: int, tuning: Similarity
) -> NDArray[np.floating]:
    """Near 0 for a stem that almost every document has, else 1. In a small window, that only holds for keywords."""
    padding = np.array([0 if stem in window.keywords else tuning.padding for stem in window.stems])
    distinctive = np.maximum(1 - (frequencies / (size + padding)) ** tuning.ubiquity_power, 0.05)
    is_one_story = distinctive @ frequencies < frequencies.sum() / 2  # Such stems are most of what is said.
    return np.ones_like(distinctive) if is_one_story else distinctive


def _mean_likeness(vectors: Vectors) -> float:
    total, size = vectors.sum(axis=0), len(vectors)
    return max(float(total @ total) - size, 0) / max(size * (size - 1), 1)


def _idf(frequencies: NDArray[np.intp], size: int, tuning: Similarity) -> NDArray[np.floating]:
    return np.log((size + tuning.padding) / (frequencies + 0.5)) ** tuning.idf_power


def _centred(vectors: Vectors, languages: NDArray[np.str_], share: float, tuning: Similarity) -> Vectors:
    """Take away `share` of the mean. A language has a flavour of its own, so all but English lose the whole mean."""
    centred = np.empty_like(vectors)
    for language in np.unique(languages):
        rows = languages == language
        taken = share if language == "en" else 1
        centred[rows] = vectors[rows] - vectors[rows].sum(axis=0) * np.float32(taken / (rows.sum() + tuning.padding))
    return unit_rows(centred) * vectors.any(axis=1, keepdims=True)


def link_features(documents: Sequence[Document]) -> list[tuple[int, ...]]:
    """For each document, the addresses that it cites, and its own if another document cites that.

    Two documents then share a feature when one cites the other, or both cite a third. A link that only one outlet
    makes, in most of its articles, is part of its template and is left out.
    """
    citing = defaultdict(list)
    for document in documents:
        for target in document.links:
            citing[target].append(document.outlet)
    if not citing:
        return [()] * len(documents)
    articles = Counter(document.outlet for document in documents)
    telling = {target for target, outlets in citing.items() if not _is_template(outlets, articles)}
    return [tuple(sorted(telling.intersection((*document.links, document.address)))) for document in documents]


def link_matrix(
    features: Sequence[tuple[int, ...]], point_of: NDArray[np.intp], meaning: Vectors, tuning: Similarity
) -> sparse.csr_array:
    """(points, shared addresses). Rows have length 1 at most, so each link of a long round-up counts for little."""
    size = len(meaning)
    rows: list[set[int]] = [set() for _ in range(size)]
    for point, addresses in zip(point_of.tolist(), features, strict=True):
        rows[point].update(addresses)
    matrix = count_matrix([list(row) for row in rows], sorted(set(chain.from_iterable(rows))))
    citers = document_frequencies(matrix)
    shared = np.flatnonzero(citers > 1)
    if not len(shared):
        return matrix[:, shared]
    matrix, citers = weigh(matrix, np.ones(len(citers)))[:, shared], citers[shared]

    sums, mean = matrix.sign().T @ meaning, meaning.mean(axis=0)
    agreement = (np.einsum("ij,ij->i", sums, sums) - citers) / (citers * (citers - 1)) - mean @ mean
    rarity = np.minimum(
        np.interp(citers, tuning.many_citers, (1, 0)), np.interp(citers / size, tuning.large_share, (1, 0))
    )
    matrix.data *= np.sqrt(np.clip(agreement / tuning.agreement, rarity, 1))[matrix.indices]
    return matrix


def _is_template(outlets: Sequence[str], articles: Counter[str]) -> bool:
    first = outlets[0]
    return bool(first) and len(outlets) == outlets.count(first) > max(1, articles[first] / 2)
