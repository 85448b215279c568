"""Authority from links: PageRank (Brin and Page, 1998) or the authority scores of HITS (Kleinberg, 1999)."""

from collections.abc import Iterable

import networkx as nx

_UNLINKED = -1
_DIGITS = 6  # Beyond these, the order of the edges shows in the sums.


def authority(edges: Iterable[tuple[int, int]], method: str = "pagerank") -> dict[int, float]:
    """Scores from 0 to 1 for the nodes that have any. A node that nobody cites has 0, and the strongest has 1.

    Nodes are non-negative integers. Repeated edges count once, and loops not at all.
    """
    graph = nx.DiGraph(sorted({(source, target) for source, target in edges if source != target}))
    if not graph:
        return {}
    # PageRank gives every node something; this one shows how much, even where all real nodes are cited.
    graph.add_node(_UNLINKED)
    scores = _hits(graph) if method == "hits" else nx.pagerank(graph, tol=1e-10 / len(graph), max_iter=1000)
    floor = scores.pop(_UNLINKED)
    spread = max(scores.values()) - floor
    scaled = {node: round((score - floor) / spread, _DIGITS) for node, score in scores.items()}
    return {node: score for node, score in scaled.items() if score > 0}


def _hits(graph: nx.DiGraph) -> dict[int, float]:
    """Kleinberg's own iteration, from equal scores.

    `nx.hits` takes any leading singular vector, which is arbitrary when separate parts of the network tie. In a
    sparse network they usually do.
    """
    matrix = nx.to_scipy_sparse_array(graph, dtype=float)
    scores = matrix.sum(axis=0)
    for _ in range(1000):
        previous, scores = scores, matrix.T @ (matrix @ scores)
        scores /= scores.max()
        if abs(scores - previous).max() < 1e-10:
            break
    return dict(zip(graph, scores.tolist(), strict=True))
