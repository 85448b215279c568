"""The default method: groups of similar documents seed a non-negative factorisation."""

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from socialminer.mining.text.embedding import embed, unit_rows
from socialminer.mining.topics.factors import Factor
from socialminer.mining.topics.types import TopicSettings
from socialminer.mining.topics.window import Window, document_frequencies, weigh

_CUTS = {1: 0.06, 2: 0.09, 3: 0.12, 4: 0.18, 5: 0.26}


def seeded_factors(window: Window, settings: TopicSettings) -> list[Factor]:
    if len(window.documents) < 3:
        return []
    words, meaning = _vectors(window, settings)
    similarity = ((words @ words.T).toarray() + meaning @ meaning.T) / 2
    tree = linkage(np.maximum(1 - squareform(similarity, checks=False), 0), "average")
    labels = fcluster(tree, 1 - _CUTS[settings.granularity], "distance")
    groups = [np.flatnonzero(labels == label) for label in np.flatnonzero(np.bincount(labels) >= 3)]
    return [factor for factor in given_factors(window, groups, settings) if len(factor.columns)]


def given_factors(window: Window, groups: list[np.ndarray], settings: TopicSettings) -> list[Factor]:
    words, meaning = _vectors(window, settings)
    factors = []
    for members in groups:
        weights = words[members].mean(axis=0)
        fits = (words[members] @ weights + meaning[members] @ meaning[members].mean(axis=0)) / 2
        factors.append(Factor(members, fits.clip(0, 1), np.flatnonzero(weights), weights[weights > 0]))
    return factors


def _vectors(window: Window, settings: TopicSettings) -> tuple[sparse.csr_array, np.ndarray]:
    size = len(window.documents)
    words = weigh(window.counts.sign(), np.log((size + 1) / (document_frequencies(window.counts) + 1)) + 1)
    meaning = embed([headline.lower() for headline in window.headlines], settings.sentence_model)
    return words, unit_rows(meaning - meaning.sum(axis=0) / (size + 20))
