"""The default's communities: threads that are alike in their words and in the people who write in them."""

import warnings

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import eigsh
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.extmath import randomized_svd

from socialminer.mining.conversations.discussion import Discussion
from socialminer.mining.conversations.tensor import Floats, Ints, divide, grouping, unit
from socialminer.mining.conversations.tuning import CommunitySettings


def find_communities(discussion: Discussion, count: int | None, settings: CommunitySettings) -> Ints:
    """For each thread its community, or -1 if there is nothing to place it by."""
    profiles = thread_profiles(discussion, settings)
    placeable = np.flatnonzero(profiles.any(axis=1))
    labels = np.full(len(profiles), -1)
    if len(placeable) <= (count or 1):
        labels[placeable] = np.arange(len(placeable))
        return labels
    # Where people meet, their meetings define the communities; else each prolific outlet would be one by itself.
    meetings = placeable[np.diff(discussion.presence.indptr)[placeable] > 1]
    defining = meetings if len(meetings) >= settings.per_piece * (count or 3) else placeable
    sample = np.sort(np.random.default_rng(0).permutation(defining)[: settings.most_threads])
    graph = _neighbour_graph(profiles[sample], settings.neighbours)
    most_pieces = max(len(sample) // settings.per_piece, count or 1)
    pieces = _spectral_pieces(graph, min(2 * (count or settings.most_communities), most_pieces))
    members = grouping(pieces, pieces.max() + 1).tocsr()
    labels[placeable] = (profiles[placeable] @ unit(members @ profiles[sample]).T).argmax(axis=1)
    labels[sample] = pieces
    ties = (members @ graph @ members.T).toarray()
    shared = _shared_people(members @ discussion.presence.sign()[sample])
    joined = _join(ties, ties + settings.shared_weight * ties.sum() * shared, count, settings)
    labels[placeable] = joined[labels[placeable]]
    return labels


def thread_profiles(discussion: Discussion, settings: CommunitySettings) -> Floats:
    """A thread's words (LSA), beside the usual words of its people, and of the people whom those write with."""
    words = discussion.thread_words
    if not words.nnz:
        return np.zeros((len(discussion.openers), 1))
    _, _, axes = randomized_svd(words, min(settings.dimensions, *words.shape), n_iter=4, random_state=0)
    own = unit(words @ axes.T)
    present = discussion.presence.sign()
    people = unit(present @ unit(present.T @ own))
    circle = unit(present @ unit(present.T @ people))
    return unit(np.hstack([own, settings.people_weight * people, settings.people_weight * circle]))


def _neighbour_graph(profiles: Floats, most: int) -> sparse.csr_array:
    size = len(profiles)
    # Each thread is among its own neighbours. Too many would reach across the small groups of a small study.
    count = min(most, 2 + size // 10, max(round(size**0.5), 2), size)
    blocks = (profiles[first : first + 500] @ profiles.T for first in range(0, size, 500))
    nearest = np.vstack([np.argpartition(block, -count)[:, -count:].copy() for block in blocks])
    graph = sparse.csr_array((np.ones(nearest.size), nearest.ravel(), np.arange(size + 1) * count), (size, size))
    return graph + graph.T


def _spectral_pieces(graph: sparse.csr_array, count: int) -> Ints:
    """Spectral clustering (Ng, Jordan and Weiss)."""
    scale = sparse.diags_array(graph.sum(axis=1) ** -0.5)
    normalised = scale @ graph @ scale
    if graph.shape[0] <= max(500, 3 * count):
        vectors = np.linalg.eigh(normalised.toarray())[1][:, -count:]
    else:
        vectors = eigsh(normalised, count, which="LA", tol=1e-4, rng=0)[1]
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # Fewer distinct threads than pieces.
        pieces = KMeans(count, n_init=3, random_state=0).fit_predict(unit(vectors))
    return np.unique(pieces, return_inverse=True)[1]


def _shared_people(attendance: sparse.csr_array) -> Floats:
    """(pieces, pieces): the chance that two random threads of one person lie in these two. It adds up to one."""
    shared = (attendance.multiply(divide(np.ones(1), attendance.sum(axis=0))) @ attendance.T).toarray()
    return divide(shared, shared.sum())


def _join(ties: Floats, pull: Floats, count: int | None, settings: CommunitySettings) -> Ints:
    """Join the two pieces with most `pull`, until `count` remain or all keep their `ties` to themselves.

    Cutting straight into `count` groups halves the large communities and lumps the small ones together.
    """
    labels = np.arange(len(ties))
    while len(ties) > (count or 1):
        allowed = ~np.eye(len(ties), dtype=bool)
        if not count and len(ties) <= settings.most_communities:
            allowed &= ties >= settings.leak * ties.sum(axis=1, keepdims=True)
        if not allowed.any():
            break
        # A large group pulls on everything a little, so its pull counts for less.
        volumes = pull.sum(axis=1)
        scores = np.where(allowed, pull / np.outer(volumes, np.sqrt(volumes)), -1)
        one, other = np.unravel_index(scores.argmax(), scores.shape)
        groups = np.arange(len(ties))
        groups[one] = other
        groups = np.unique(groups, return_inverse=True)[1]
        joiner = grouping(groups, len(ties) - 1)
        ties, pull, labels = joiner @ ties @ joiner.T, joiner @ pull @ joiner.T, groups[labels]
    return labels
