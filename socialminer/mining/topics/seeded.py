"""The default method: groups of like documents give a non-negative factorisation its rank and its start."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from socialminer.mining.topics.factors import Factor
from socialminer.mining.topics.grouping import agglomerate, split_by
from socialminer.mining.topics.points import Space, place
from socialminer.mining.topics.refining import MIN_TOPIC_SIZE, refine
from socialminer.mining.topics.types import TopicSettings
from socialminer.mining.topics.window import Window, row_numbers, weigh

_CUT = 0.085
# Where all articles are alike, as in the news of one brand, two must be more alike to share a topic.
_CUT_PER_CROWDING = 0.3
_MAX_CROWDING = 0.25
_MEMBERSHIP = 0.62
_GRANULARITY = {1: 0.5, 2: 0.7, 3: 1.0, 4: 1.5, 5: 2.2}  # Multiples of the cut.
_NMF_STEPS = 3


def seeded_factors(window: Window, settings: TopicSettings) -> list[Factor]:
    """Topics of at least three documents. The other documents have no topic."""
    if len(window.documents) < MIN_TOPIC_SIZE:
        return []
    space = place(window, settings.sentence_model)
    multiple = _GRANULARITY[settings.granularity]
    cut = (_CUT + _CUT_PER_CROWDING * min(space.crowding, _MAX_CROWDING)) * multiple
    labels = refine(space, agglomerate(space.points, cut), _MEMBERSHIP * min(multiple, 1) ** 0.5)
    groups = [group for group in split_by(labels[space.point_of]) if len(group) >= MIN_TOPIC_SIZE]
    return [factor for factor in _factorise(space, groups) if len(factor.columns)]


def given_factors(window: Window, groups: Sequence[NDArray[np.intp]]) -> list[Factor]:
    return _factorise(place(window), groups)


def _factorise(space: Space, groups: Sequence[NDArray[np.intp]]) -> list[Factor]:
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
    fits = _fits(space, loadings)

    tf_idf, unweighted = space.tf_idf[rows], np.ones(space.tf_idf.shape[1])
    for _ in range(_NMF_STEPS):
        terms = weigh(loadings @ space.tf_idf, unweighted)
        loadings.data = _paired_products(tf_idf, terms, group_of).astype(np.float32)
    terms.sort_indices()
    factors = []
    for k, (group, (_, point_in_group)) in enumerate(zip(groups, distinct, strict=True)):
        row = slice(terms.indptr[k], terms.indptr[k + 1])
        factors.append(Factor(group, fits[ends[k] + point_in_group], terms.indices[row], terms.data[row]))
    return factors


def _fits(space: Space, members: sparse.csr_array) -> NDArray[np.floating]:
    """For each stored value of `members`, the point's mean similarity to its group."""
    group_of = row_numbers(members)
    totals, points = space.points.combine(members), space.points.take(members.indices)
    sums = _paired_products(points.exact, totals.exact, group_of)
    sums += np.einsum("ij,ij->i", points.meaning, totals.meaning[group_of])
    return np.clip(sums / np.diff(members.indptr)[group_of], 0, 1)


def _paired_products(
    left: sparse.csr_array, right: sparse.csr_array, partner: NDArray[np.intp]
) -> NDArray[np.floating]:
    """The dot product of each row of `left` with its partner row of `right`."""
    if not left.nnz:
        return np.zeros(left.shape[0])
    right.sort_indices()
    rows = row_numbers(left)
    return np.bincount(rows, left.data * right[partner[rows], left.indices], left.shape[0])
