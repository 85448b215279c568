"""Average-linkage clustering that stays near linear: a large window is worked on in blocks of like points."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from socialminer.mining.text.embedding import Vectors, unit_rows
from socialminer.mining.topics.points import Points

Labels = NDArray[np.intp]

BLOCK = 2500  # The most points whose similarities are all held at once.
# Multiples of the cut. Tight groups form first, so that pieces which a block's edge parted can meet in the next round.
_ROUNDS = (2.5, 1.8, 1.3, 1.0, 1.0)
_MAX_CELLS = 32
_K_MEANS_STEPS = 4


def agglomerate(points: Points, cut: float) -> Labels:
    """Join groups while the mean similarity between their members is above `cut`. Labels run from 0 without gaps."""
    labels = np.arange(len(points))
    for seed, multiple in enumerate(_ROUNDS):
        centres = points.combine(averaging(labels)) if seed else points
        if len(centres) <= BLOCK:
            return _link(centres, cut)[labels]
        joined = np.empty(len(centres), np.intp)
        for block in blocks(centres.meaning, BLOCK, seed):
            joined[block] = block[_link(centres.take(block), cut * multiple)]
        labels = renumber(joined[labels])
    return labels


def blocks(vectors: Vectors, limit: int, seed: int = 0) -> Iterator[NDArray[np.intp]]:
    """Split the rows into sets of at most `limit` by spherical k-means, again and again where a cell is too large."""
    generator = np.random.default_rng(seed)
    pending = [np.arange(len(vectors))]
    while pending:
        rows = pending.pop()
        if len(rows) <= limit:
            yield rows
            continue
        cells = split_by(_k_means(vectors[rows], min(2 * len(rows) // limit, _MAX_CELLS), generator))
        if max(map(len, cells)) > 0.9 * len(rows):  # The rows are all but identical.
            cells = np.array_split(np.arange(len(rows)), 2)
        pending += [rows[cell] for cell in cells]


def whole_groups(vectors: Vectors, labels: Labels) -> Iterator[NDArray[np.intp]]:
    """The rows of like groups, so few groups at a time that a (rows, groups) matrix is never much above BLOCK²."""
    limit = min(max(2 * BLOCK**2 // len(labels), BLOCK // 10), BLOCK)
    for groups in blocks(averaging(labels) @ vectors, limit):
        yield np.flatnonzero(np.isin(labels, groups))


def summing(labels: Labels) -> sparse.csr_array:
    """The (groups, points) matrix that adds up each group's rows."""
    ends = np.concatenate([[0], np.cumsum(np.bincount(labels))])
    order = np.argsort(labels, kind="stable")
    return sparse.csr_array((np.ones(len(labels), np.float32), order, ends), (len(ends) - 1, len(labels)))


def averaging(labels: Labels) -> sparse.csr_array:
    matrix = summing(labels)
    matrix.data /= np.bincount(labels)[labels[matrix.indices]]
    return matrix


def split_by(labels: Labels) -> list[NDArray[np.intp]]:
    """The positions that have each label."""
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])


def renumber(labels: NDArray[np.integer]) -> Labels:
    return np.unique(labels, return_inverse=True)[1]


def _link(points: Points, cut: float) -> Labels:
    similarities, labels = points.similarities(points), np.arange(len(points))
    np.fill_diagonal(similarities, 0)
    joining = np.flatnonzero(similarities.max(axis=1) > cut)  # The others could join no group either.
    if len(joining) > 1:
        if len(joining) < len(points):
            similarities = similarities[joining].take(joining, axis=1)
        ceiling = 4  # Above any similarity, so that distances are positive.
        distances = np.subtract(ceiling, squareform(similarities, checks=False), dtype=np.float64)
        labels[joining] = -fcluster(linkage(distances, "average"), ceiling - cut, "distance")
    return renumber(labels)


def _k_means(vectors: Vectors, cells: int, generator: np.random.Generator) -> Labels:
    vectors = vectors - vectors.mean(axis=0)
    centres = vectors[generator.choice(len(vectors), cells, replace=False)]
    for _ in range(_K_MEANS_STEPS):
        labels = renumber((vectors @ unit_rows(centres).T).argmax(axis=1))
        centres = summing(labels) @ vectors
    return labels
