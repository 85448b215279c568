"""The default method: groups of like documents give a non-negative factorisation its rank and its start.

First `refine` moves each point to the group that suits it best, since clustering never undoes a merge.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from socialminer.mining.text.embedding import Encoder, Encoders
from socialminer.mining.topics.grouping import Labels, agglomerate, averaging, renumber, split_by, summing, whole_groups
from socialminer.mining.topics.points import Points, Space, place
from socialminer.mining.topics.tuning import Grouping, Refining, TopicTuning
from socialminer.mining.topics.types import TopicSettings
from socialminer.mining.topics.window import Factor, Window, document_frequencies, row_numbers, weigh

MIN_TOPIC_SIZE = 3


@dataclass(frozen=True, slots=True)
class _Block:
    points: Points
    present: sparse.csr_array
    links: sparse.csr_array
    squares: NDArray[np.float32]  # Each point's similarity to itself.
    trusted: sparse.csr_array  # `present`, with how much each word counts as evidence.
    chance: NDArray[np.floating]  # The evidence that each point's words give by chance.
    background: NDArray[np.floating]  # Each stem's share of the whole window's words.
    copies: NDArray[np.intp]  # How many documents each point stands for.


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


def refine(space: Space, labels: Labels, threshold: float, tuning: Refining) -> Labels:
    """Move each point to the group that suits it best, or to a group of its own if none scores above `threshold`."""
    frequencies = document_frequencies(space.present)
    background = (frequencies + 0.5) / (frequencies.sum() + tuning.unseen_background)
    refined = np.empty_like(labels)
    for rows in whole_groups(space.points.meaning, labels):
        block, local = _block(space, rows, background, tuning), renumber(labels[rows])
        for _ in range(tuning.passes):
            before, local = local, _reassign(block, local, threshold, tuning)
            if np.array_equal(before, local):
                break
        refined[rows] = rows[local]
    return renumber(refined)


def _block(space: Space, rows: NDArray[np.intp], background: NDArray[np.floating], tuning: Refining) -> _Block:
    present = space.present[rows]
    # The words of a long text are far from independent.
    damping = np.sqrt(tuning.typical_length / np.maximum(np.diff(present.indptr), tuning.typical_length))
    trust = (space.specificity[present.indices] * damping[row_numbers(present)]).astype(np.float32)
    trusted = sparse.csr_array((trust, present.indices, present.indptr), present.shape)
    points, chance, copies = space.points.take(rows), np.log(2) * trusted.sum(axis=1), np.bincount(space.point_of)[rows]
    return _Block(points, present, space.links[rows], points.squares(), trusted, chance, background, copies)


def _reassign(block: _Block, labels: Labels, threshold: float, tuning: Refining) -> Labels:
    sizes = np.bincount(labels)
    topics = np.flatnonzero(np.bincount(labels, block.copies) >= MIN_TOPIC_SIZE)
    if not len(topics):
        return labels
    members = summing(labels)[topics]
    inside = np.flatnonzero(np.isin(labels, topics))
    own = np.searchsorted(topics, labels[inside])
    scores = _closeness(block, members, inside, own, tuning)
    scores += tuning.word_evidence * _word_evidence(block, members, inside, own, tuning)
    scores += tuning.size_evidence * np.log(sizes[topics], dtype=np.float32)
    if block.links.nnz:
        scores += tuning.link_evidence * _link_evidence(block.links, members, inside, own)
    only_copies = sizes[topics[own]] == 1  # Such a point has no others to be judged by.
    scores[inside[only_copies], own[only_copies]] = threshold + 0.01

    stays = scores.max(axis=1) > threshold
    moved = np.where(stays, scores.argmax(axis=1), len(topics) + np.arange(len(labels)))
    return renumber(moved)


def _closeness(
    block: _Block, members: sparse.csr_array, inside: NDArray[np.intp], own: NDArray[np.intp], tuning: Refining
) -> NDArray[np.float32]:
    """(points, groups): a point's mean similarity to a group, over the group's own. No point vouches for itself."""
    totals = block.points.combine(members)
    sizes, squares = np.diff(members.indptr), totals.squares()
    sums = block.points.similarities(totals)
    with_self, alone = sums[inside, own], block.squares[inside]
    closeness = sums * _scale(sizes, squares, tuning)
    closeness[inside, own] = (with_self - alone) * _scale(sizes[own] - 1, squares[own] - 2 * with_self + alone, tuning)
    return closeness


def _scale(sizes: NDArray[np.integer], squares: NDArray[np.float32], tuning: Refining) -> NDArray[np.float32]:
    sizes = np.maximum(sizes, 1)
    return (1 / sizes / np.maximum(squares / sizes**2, tuning.min_cohesion)).astype(np.float32)


def _link_evidence(
    links: sparse.csr_array, members: sparse.csr_array, inside: NDArray[np.intp], own: NDArray[np.intp]
) -> NDArray[np.float32]:
    """(points, groups): of the others that share a point's links, the part that is in the group."""
    votes = links.power(2)
    votes.data /= np.maximum(document_frequencies(links) - 1, 1)[links.indices]
    evidence = (votes @ (members @ links.sign()).T).toarray()
    evidence[inside, own] -= votes.sum(axis=1)[inside]
    return evidence


def _word_evidence(
    block: _Block, members: sparse.csr_array, inside: NDArray[np.intp], own: NDArray[np.intp], tuning: Refining
) -> NDArray[np.float32]:
    """(points, groups): how much likelier a point's words are if half come from the group than if none do."""
    counts = members @ block.present
    counts.sort_indices()  # Its values are then looked up by bisection.
    totals = counts.sum(axis=1) + tuning.unseen_words
    ratios = counts.data / totals[row_numbers(counts)] / block.background[counts.indices]
    lifts = sparse.csc_array((np.log1p(ratios, dtype=np.float32), counts.indices, counts.indptr), counts.shape[::-1])
    evidence = (block.trusted @ lifts).toarray()

    held = block.trusted[inside]
    rows = row_numbers(held)
    if len(rows):
        shares = (counts[own[rows], held.indices] - 1) / (totals[own] - np.diff(held.indptr))[rows]
        evidence[inside, own] = np.bincount(
            rows, held.data * np.log1p(shares / block.background[held.indices]), len(inside)
        )
    evidence -= block.chance[:, None]
    return evidence
