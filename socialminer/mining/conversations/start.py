"""Where the default factorisation starts, and how many themes there are."""

import warnings

import numpy as np
from scipy import sparse
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.extmath import randomized_svd

from socialminer.mining.conversations.tensor import Floats, Ints, grouping, row_norms, scale_rows, unit

MOST_THEMES = 20
MOST_PROFILES = 30_000
ALIKE = 0.7  # The cosine from which two themes are one.
ABOVE_NOISE = (
    1.0  # In the simulations, chance themes stay within 0.7 of the noise level, and real ones clear it by 1.6.
)


def word_profiles(weights: sparse.csr_array, authors: Ints, threads: Ints) -> sparse.csr_array:
    """A row of words for each author and for each thread.

    An expert is plain only once all their messages are added up, and a passing subject only in its threads.
    Rows shrink to the root of their length, so that the longest do not take every theme.
    """
    profiles = sparse.vstack([grouping(by, by.max() + 1).tocsr() @ weights for by in (authors, threads)], "csr")
    norms = row_norms(profiles)
    longest = np.sort(np.argsort(-norms, kind="stable")[: min(MOST_PROFILES, np.count_nonzero(norms))])
    return scale_rows(profiles[longest], norms[longest] ** -0.5)


def noise_level(shuffled: sparse.csr_array) -> float:
    """The strength of the best theme among profiles of shuffled words (Horn's parallel analysis).

    That is their second singular value: the first only measures their mean.
    """
    return float(randomized_svd(shuffled, 2, random_state=0)[1][-1]) if shuffled.nnz else 0.0


def starting_terms(profiles: sparse.csr_array, rank: int | None, noise: float) -> Floats:
    """(terms, themes). More candidates are drawn than needed; the strongest that differ from each other are kept."""
    count = min(rank + max(rank // 2, 3) if rank else MOST_THEMES + MOST_THEMES // 4, *profiles.shape)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # A start need not be exact.
        model = NMF(count, init="nndsvd", max_iter=60, tol=1e-3, random_state=0)
        loadings = model.fit_transform(profiles)
    strengths = np.linalg.norm(loadings, axis=0) * np.linalg.norm(model.components_, axis=1)
    # NMF may split one subject's words between two candidates. The mean words of their rows still show them as one.
    means = unit((profiles.T @ loadings).T)
    order = [int(n) for n in np.argsort(-strengths, kind="stable")]
    chosen = distinct(means, order)
    if rank:
        chosen = [*chosen, *(n for n in order if n not in chosen)]
        chosen = [chosen[n % len(chosen)] for n in range(rank)]
    else:
        chosen = [n for n in chosen if strengths[n] > noise + ABOVE_NOISE][:MOST_THEMES]
    return (unit(model.components_) + 0.1 * means)[chosen].T


def distinct(vectors: Floats, order: list[int]) -> list[int]:
    """Those of the unit rows, taken in `order`, that resemble none taken before."""
    kept: list[int] = []
    for n in order:
        if not kept or (vectors[kept] @ vectors[n]).max() < ALIKE:
            kept.append(n)
    return kept
