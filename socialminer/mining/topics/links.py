"""Links as evidence of a common topic, as section 8 of Schirru et al. proposes."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from socialminer.mining.text.embedding import Vectors
from socialminer.mining.topics.tuning import Similarity
from socialminer.mining.topics.types import Document
from socialminer.mining.topics.window import count_matrix, document_frequencies, weigh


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
