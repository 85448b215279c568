"""Where the default factorisation starts, and how many themes there are."""

import warnings
from collections.abc import Iterable

import numpy as np
from scipy import sparse
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.extmath import randomized_svd

from socialminer.mining.conversations.tensor import Factors, Floats, Ints, divide, grouping, row_norms, scale_rows, unit
from socialminer.mining.conversations.tuning import ThemeSettings


def word_profiles(weights: sparse.csr_array, authors: Ints, threads: Ints, most: int) -> sparse.csr_array:
    """A row of words for each author and for each thread.

    An expert is plain only once all their messages are added up, and a passing subject only in its threads.
    Rows shrink to the root of their length, so that the longest do not take every theme.
    """
    profiles = sparse.vstack([grouping(by, by.max() + 1).tocsr() @ weights for by in (authors, threads)], "csr")
    norms = row_norms(profiles)
    longest = np.sort(np.argsort(-norms, kind="stable")[: min(most, np.count_nonzero(norms))])
    return scale_rows(profiles[longest], norms[longest] ** -0.5)


def starting_terms(
    profiles: sparse.csr_array, shuffled: sparse.csr_array, rank: int | None, settings: ThemeSettings
) -> Floats:
    """(terms, themes), by NMF of the profiles. The strongest candidates that differ from each other are kept.

    There are as many candidates as the profiles have singular values above those of shuffled words (Horn's parallel
    analysis). More would cut a theme into pieces too weak to tell from noise.
    """
    most = min((rank or settings.most_themes) + settings.spare, *profiles.shape)
    noise = _singular_values(shuffled, 2)[-1] if shuffled.nnz else 0.0  # The first only measures their mean.
    count = max(np.count_nonzero(_singular_values(profiles, most) > noise + settings.above_noise), min(rank or 0, most))
    if not count:
        return np.zeros((profiles.shape[1], 0))
    # A start need not converge, and the error of an exact one, which nothing reads, can round to below zero.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning), np.errstate(invalid="ignore"):
        model = NMF(count, init="nndsvd", max_iter=60, tol=1e-3, random_state=0)
        loadings = model.fit_transform(profiles)
    terms = unit(model.components_)
    margins = np.linalg.norm(profiles @ terms.T, axis=0) - np.linalg.norm(shuffled @ terms.T, axis=0).clip(noise)
    # NMF may split one subject's words between two candidates. The mean words of their rows still show them as one.
    means = unit((profiles.T @ loadings).T)
    order = [int(n) for n in np.argsort(-margins, kind="stable")]
    chosen = _distinct(means @ means.T >= settings.alike, order)
    if rank:
        chosen = np.resize([*chosen, *(n for n in order if n not in chosen)], rank).tolist()
    else:
        chosen = [n for n in chosen if margins[n] > settings.above_noise][: settings.most_themes]
    return (terms + 0.1 * means)[chosen].T


def without_duplicates(factors: Factors, explained: Floats, words: sparse.csr_array, settings: ThemeSettings) -> Floats:
    """The terms of the themes worth keeping. One that resembles an earlier one is added to that.

    `explained` is (messages, themes), and `words` has a unit row for each message.
    """
    terms = factors.modes[-1]
    alike = np.maximum(terms.T @ terms, _talk_likeness(explained, words)) >= settings.alike
    kept = _distinct(alike, np.flatnonzero(factors.weights >= settings.slight * np.median(factors.weights)))
    return (terms * factors.weights) @ (alike | np.eye(factors.rank, dtype=bool))[:, kept]


def _talk_likeness(explained: Floats, words: sparse.csr_array) -> Floats:
    """Two halves of a subject may have different terms, but their messages depart from the average in the same way."""
    shares, average = divide(explained, explained.sum(axis=0)), words.mean(axis=0)
    departures = (words.T @ shares).T - average
    # Leave out each message's product with itself, or a theme of few messages would resemble nothing.
    own = row_norms(words) ** 2 - 2 * (words @ average) + average @ average
    products = departures @ departures.T - (shares.T * own) @ shares
    lengths = np.sqrt(products.diagonal().clip(0))
    return divide(products, np.outer(lengths, lengths))


def _singular_values(matrix: sparse.csr_array, count: int) -> Floats:
    return randomized_svd(matrix, count, random_state=0)[1]


def _distinct(alike: np.ndarray, order: Iterable[int]) -> list[int]:
    """Those themes, taken in `order`, that resemble none taken before."""
    kept: list[int] = []
    for n in order:
        if not alike[n, kept].any():
            kept.append(n)
    return kept
