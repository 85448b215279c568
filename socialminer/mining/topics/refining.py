"""A second look at every point: clustering never undoes a merge, so some points sit in the wrong group or in none."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from socialminer.mining.topics.grouping import Labels, renumber, summing, whole_groups
from socialminer.mining.topics.points import Points, Space
from socialminer.mining.topics.tuning import Refining
from socialminer.mining.topics.window import document_frequencies, row_numbers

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
