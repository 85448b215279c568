"""The default method: groups of like documents give a non-negative factorisation its rank and its start."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from socialminer.mining.text.embedding import Encoder, Encoders
from socialminer.mining.topics.factors import Factor
from socialminer.mining.topics.grouping import agglomerate, averaging, renumber, split_by, whole_groups
from socialminer.mining.topics.points import Points, Space, place
from socialminer.mining.topics.refining import MIN_TOPIC_SIZE, refine
from socialminer.mining.topics.tuning import Grouping, TopicTuning
from socialminer.mining.topics.types import TopicSettings
from socialminer.mining.topics.window import Window, row_numbers, weigh


def seeded_factors(window: Window, settings: TopicSettings, encoders: Encoders, tuning: TopicTuning) -> list[Factor]:
    """Topics of at least three documents. The other documents have no topic."""
    if len(window.documents) < MIN_TOPIC_SIZE:
        return []
    space = place(window, encoders, tuning.similarity)
    cut, membership = _thresholds(space, settings.granularity, tuning.grouping)
    labels = refine(space, agglomerate(space.points, cut), membership, tuning.refining)
    groups = [group for group in split_by(labels[space.point_of]) if len(group) >= MIN_TOPIC_SIZE]
    return [factor for factor in _factorise(space, groups, tuning.grouping) if len(factor.columns)]


def given_factors(
    window: Window, groups: Sequence[NDArray[np.intp]], encode: Encoder, tuning: TopicTuning
) -> list[Factor]:
    return _factorise(place(window, Encoders(encode), tuning.similarity), groups, tuning.grouping)


def _thresholds(space: Space, granularity: int, tuning: Grouping) -> tuple[float, float]:
    doublings = min(max(math.log2(len(space.points) / tuning.small_window), 0), tuning.max_doublings)
    cut = (
        tuning.cut
        + tuning.cut_per_crowding * min(space.crowding, tuning.max_crowding)
        + tuning.cut_per_doubling * doublings
    )
    multiple = tuning.granularity[granularity - 1]
    return cut * multiple, (tuning.membership + tuning.membership_per_doubling * doublings) * min(multiple, 1) ** 0.5


def _factorise(space: Space, groups: Sequence[NDArray[np.intp]], tuning: Grouping) -> list[Factor]:
    """NMF of TF-IDF ≈ W H by alternating least squares, with each row of W held to its own group.

    Letting W move documents between groups loses small topics. Held so, the updates need no clipping, and H stays
    as sparse as the groups' own words.
    """
    if not groups:
        return []
    distinct = [np.unique(space.point_of[group], return_inverse=True) for group in groups]
    rows = np.concatenate([points for points, _ in distinct])
    ends = np.cumsum([0, *(len(points) for points, _ in distinct)])
    loadings = sparse.csr_array((np.ones(len(rows), np.float32), rows, ends), (len(groups), len(space.points)))
    group_of = row_numbers(loadings)
    fits = _fits(space.points.take(rows), group_of, tuning)

    tf_idf, unweighted = space.tf_idf[rows], np.ones(space.tf_idf.shape[1])
    for _ in range(tuning.nmf_steps):
        terms = weigh(loadings @ space.tf_idf, unweighted)
        loadings.data = _paired_products(tf_idf, terms, group_of)
    terms.sort_indices()
    factors = []
    for k, (group, (_, point_in_group)) in enumerate(zip(groups, distinct, strict=True)):
        row = slice(terms.indptr[k], terms.indptr[k + 1])
        factors.append(Factor(group, fits[ends[k] + point_in_group], terms.indices[row], terms.data[row]))
    return factors


def _fits(points: Points, group_of: NDArray[np.intp], tuning: Grouping) -> NDArray[np.floating]:
    """A point's mean similarity to its group, less part of that to the nearest other: a round-up fits neither well."""
    fits = np.empty(len(points))
    for rows in whole_groups(points.meaning, group_of):
        members, labels = points.take(rows), renumber(group_of[rows])
        similarities = members.similarities(members.combine(averaging(labels)))
        own = np.arange(len(rows)), labels
        fits[rows] = similarities[own]
        similarities[own] = 0
        fits[rows] -= tuning.rivalry * similarities.max(axis=1)
    return fits.clip(tuning.least_fit, 1)


def _paired_products(
    left: sparse.csr_array, right: sparse.csr_array, partner: NDArray[np.intp]
) -> NDArray[np.floating]:
    """The dot product of each row of `left` with its partner row of `right`."""
    if not left.nnz:
        return np.zeros(left.shape[0], np.float32)
    right.sort_indices()
    rows = row_numbers(left)
    return np.bincount(rows, left.data * right[partner[rows], left.indices], left.shape[0]).astype(np.float32)
