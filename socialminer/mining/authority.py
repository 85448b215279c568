"""Authority from links: PageRank (Brin and Page, 1998) or the authority scores of HITS (Kleinberg, 1999).

Both are power iterations on a sparse matrix. NetworkX's HITS picks arbitrarily among parts of a network that tie, and
with many links, building its graph would take longer than either.
"""

import logging
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

log = logging.getLogger(__name__)

Scores = NDArray[np.float64]

_DAMPING = 0.85
_MOST_STEPS, _TOLERANCE = 1000, 1e-10
_DIGITS = 6  # Beyond these, the order of the edges shows in the sums.


def authority(edges: ArrayLike, method: str = "pagerank") -> dict[int, float]:
    """Scores from 0 to 1 for the nodes that have any. A node that nobody cites has 0, and the strongest has 1.

    `edges` holds pairs of integers, source first. Repeated edges count once, and loops not at all.
    """
    pairs = np.asarray(edges, np.int64).reshape(-1, 2)
    nodes, ends = np.unique(pairs[pairs[:, 0] != pairs[:, 1]].ravel(), return_inverse=True)
    if not len(nodes):
        return {}
    cites = sparse.csr_array((np.ones(len(ends) // 2), (ends[::2], ends[1::2])), (len(nodes),) * 2).sign()
    scores = hits(cites)[1] if method == "hits" else _pagerank(cites)
    scaled = (scores / scores.max()).round(_DIGITS)
    return dict(zip(nodes[scaled > 0].tolist(), scaled[scaled > 0].tolist(), strict=True))


def hits(network: sparse.csr_array, most_steps: int = _MOST_STEPS) -> tuple[Scores, Scores]:
    """Hub and authority scores, each of length one. They start equal, so that equal parts of the network tie."""
    if not network.nnz:
        return np.zeros(network.shape[0]), np.zeros(network.shape[0])
    authorities = _settled(lambda scores: _unit(network.T @ (network @ scores)), network.sum(axis=0), most_steps)
    return _unit(network @ authorities), authorities


def _unit(scores: Scores) -> Scores:
    return scores / np.linalg.norm(scores)


def _pagerank(cites: sparse.csr_array) -> Scores:
    """What each node has beyond the share that PageRank gives to all, which is 1 here."""
    passed_on = _DAMPING / np.maximum(cites.sum(axis=1), 1)
    return _settled(lambda scores: cites.T @ ((scores + 1) * passed_on), np.zeros(cites.shape[0]))


def _settled(step: Callable[[Scores], Scores], scores: Scores, most_steps: int = _MOST_STEPS) -> Scores:
    for _ in range(most_steps):
        previous, scores = scores, step(scores)
        if abs(scores - previous).max() < _TOLERANCE * scores.max():
            return scores
    # HITS is slow to choose between parts of the network that are almost equally strong.
    log.warning("authority did not settle in %d steps, so its scores are approximate", most_steps)
    return scores
