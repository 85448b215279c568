"""The recipe of Schirru et al., section 5: TF-IDF of titles, k from the elbows of K-Means, then NMF."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF, TruncatedSVD

from socialminer.mining.topics.types import TopicSettings
from socialminer.mining.topics.window import Factor, Window, document_frequencies, weigh

# The paper gives no figures for "very rare", "very frequent" and "significantly smaller".
_MIN_DOCUMENTS = 2
_MAX_SHARE = 0.5
_ELBOW_RATIO = 0.8
_GRANULARITIES = 5


def classic_factors(window: Window, settings: TopicSettings) -> list[Factor]:
    """Every document with a term goes to the topic on which it weighs most."""
    matrix = _tf_idf(window.counts)
    rows, columns = np.flatnonzero(np.diff(matrix.indptr)), np.unique(matrix.indices)
    if not len(rows):
        return []
    matrix = sparse.csr_matrix(matrix[rows][:, columns], dtype=np.float64)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    nmf = NMF(_topic_count(matrix, settings), init="nndsvda", max_iter=400, random_state=0)
    with np.errstate(invalid="ignore"):  # On an exact fit, the error that we do not use rounds below 0 before its root.
        affiliations = nmf.fit_transform(matrix)
    # Xu, Liu and Gong make the factorisation unique by giving each topic's term vector length 1.
    affiliations *= np.linalg.norm(nmf.components_, axis=1)
    chosen = affiliations.argmax(axis=1)
    return [
        Factor(rows[chosen == k], affiliations[chosen == k, k].clip(0, 1), columns, nmf.components_[k])
        for k in np.unique(chosen)
    ]


def elbows(rss: Mapping[int, float]) -> list[int]:
    """The first five k after which the residual sum of squares falls markedly less than it did before."""
    inner = sorted(rss)[1:-1]
    return [k for k in inner if rss[k] - rss[k + 1] < _ELBOW_RATIO * (rss[k - 1] - rss[k])][:_GRANULARITIES]


def _tf_idf(counts: sparse.csr_array) -> sparse.csr_array:
    size, frequencies = counts.shape[0], document_frequencies(counts)
    kept = (frequencies >= _MIN_DOCUMENTS) & (frequencies <= _MAX_SHARE * size)
    if not kept.any():  # One subject fills the window.
        kept = frequencies >= _MIN_DOCUMENTS
    return weigh(counts, kept * (np.log((size + 1) / (frequencies + 1)) + 1))


def _topic_count(matrix: sparse.csr_matrix, settings: TopicSettings) -> int:
    distinct = len({tuple(row) for row in np.split(matrix.indices, matrix.indptr[1:-1])})
    most = min(settings.max_topics, distinct, matrix.shape[1])
    least = min(settings.min_topics, most)
    points = matrix
    if 0 < settings.lsa_dimensions < min(matrix.shape):
        points = TruncatedSVD(settings.lsa_dimensions, random_state=0).fit_transform(matrix)
    rss = {k: KMeans(k, n_init=settings.restarts, random_state=0).fit(points).inertia_ for k in range(least, most + 1)}
    found = elbows(rss) or [least]
    return found[min(settings.granularity, len(found)) - 1]
