"""The two tensors of a conversation, factorised the paper's way or the default's."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.extmath import randomized_svd

from socialminer.mining.conversations.discussion import Discussion
from socialminer.mining.conversations.parafac import best_parafac, explain, poisson_parafac
from socialminer.mining.conversations.tensor import (
    Factors,
    Floats,
    Ints,
    Periods,
    Tensor,
    divide,
    grouping,
    row_norms,
    row_of_cells,
    scale_rows,
    unit,
    with_values,
)
from socialminer.mining.conversations.tuning import DEFAULTS, ClassicSettings, ThemeSettings
from socialminer.mining.topics.window import document_frequencies

CONTINUITY = 0.5  # Counts are whole numbers; this is the usual correction for treating them as normal.


@dataclass(frozen=True)
class Entries:
    """What a tensor adds up: each post, or each reply once for every recipient."""

    name: str
    message: Ints
    keys: tuple[Ints, ...]  # Author, recipient if any, and period.
    sizes: tuple[int, ...]

    def listed(self, values: sparse.csr_array) -> Tensor:
        """A row for each entry, given a row for each message."""
        return Tensor(self.keys, self.sizes, values[self.message])

    def summed(self, values: sparse.csr_array) -> Tensor:
        return Tensor.from_rows(self.keys, self.sizes, values[self.message])

    def own(self, counts: sparse.csr_array) -> sparse.csr_array:
        """The same matrix with every other message emptied."""
        return scale_rows(counts, np.bincount(self.message, minlength=counts.shape[0]).clip(max=1))


@dataclass(frozen=True)
class Fit:
    entries: Entries
    values: sparse.csr_array  # (messages, terms), weighted
    factors: Factors
    affinity: Floats  # (entries, rank): how much each entry gives to each factor; zero outside the one it belongs to.


def tensor_entries(discussion: Discussion, periods: Periods) -> list[Entries]:
    posts = np.flatnonzero(discussion.signed & ~discussion.is_reply)
    source, target = discussion.exchanges
    who, when, people = discussion.author, periods.of_message, len(discussion.people)
    both = [
        Entries("posts", posts, (who[posts], when[posts]), (people, periods.size)),
        Entries("replies", source, (who[source], who[target], when[source]), (people, people, periods.size)),
    ]
    return [entries for entries in both if discussion.counts[entries.message].nnz]


def fit_classic(discussion: Discussion, entries: Entries, rank: int | None, settings: ClassicSettings) -> Fit | None:
    counts = entries.own(discussion.counts)
    counts.data *= (document_frequencies(counts) >= settings.min_documents)[counts.indices]
    counts.eliminate_zeros()
    values = pivoted_weights(counts, np.unique(entries.message))
    if not values.nnz:
        return None
    tensor = entries.summed(values)
    starts = min(settings.most_starts, 1 + settings.restart_budget // tensor.values.nnz)
    factors = best_parafac(tensor, rank or min(settings.rank, *tensor.values.shape), starts, settings)
    overlap = factors.at(entries.keys) * (values[entries.message] @ factors.modes[-1])
    return Fit(entries, values, factors, _strongest(overlap, 1e-3 * factors.weights))


def fit_default(
    discussion: Discussion, entries: Entries, periods: Periods, rank: int | None, settings: ThemeSettings
) -> Fit | None:
    counts = entries.own(discussion.counts)
    authors, worth = discussion.author + 1, message_weights(discussion)

    def weigh(words: sparse.csr_array) -> sparse.csr_array:
        return scale_rows(
            excess_weights(words, [authors, discussion.thread, periods.of_message], settings.deviations), worth
        )

    values = weigh(counts)
    if rank and values.count_nonzero(axis=1).astype(bool).sum() < rank:  # Too little stands out for so many themes.
        values = scale_rows(counts.log1p(), worth)
    if not values.nnz:
        return None
    shuffled = word_profiles(weigh(shuffle_words(counts)), authors, discussion.thread, settings.most_profiles)
    terms = starting_terms(
        word_profiles(values, authors, discussion.thread, settings.most_profiles), shuffled, rank, settings
    )
    if not terms.shape[1]:
        return None
    tensor, rows, words = entries.summed(values), values[entries.message], discussion.tfidf[entries.message]
    while True:
        factors = poisson_parafac(tensor, terms, settings)
        # By breadth as well as bulk, so that one voice talking to itself comes after a discussion.
        factors = factors.only(np.argsort(-factors.weights * factors.modes[0].sum(axis=0), kind="stable"))
        explained = explain(rows, factors, settings.word_rounds)
        terms = factors.modes[-1] if rank else without_duplicates(factors, explained, words, settings)
        if terms.shape[1] == factors.rank:
            return Fit(entries, values, factors, _strongest(explained, settings.belonging * rows.sum(axis=1)[:, None]))


def _strongest(scores: Floats, least: Floats) -> Floats:
    best = np.arange(scores.shape[1]) == scores.argmax(axis=1)[:, None]
    return scores * (best & (scores > least))


def pivoted_weights(counts: sparse.csr_array, documents: Ints) -> sparse.csr_array:
    """Equation 9 (Singhal, Buckley and Mitra). `documents` lists the rows of the collection; the others are empty."""
    row = row_of_cells(counts)
    distinct = np.diff(counts.indptr)
    frequency = (1 + np.log(counts.data)) / (1 + np.log(counts.sum(axis=1)[row] / distinct[row]))
    rarity = np.log(len(documents) / document_frequencies(counts)[counts.indices])
    return with_values(counts, frequency * rarity / (0.8 + 0.2 * distinct[row] / distinct[documents].mean()))


def excess_weights(
    counts: sparse.csr_array, groupings: Sequence[Ints], deviations: float = DEFAULTS.themes.deviations
) -> sparse.csr_array:
    """Keep of each word the share that chance does not explain.

    Each grouping sorts the rows, say by author. A group that uses a word more than its overall share predicts has an
    excess of it, and a cell takes the largest excess among its groups. Someone who writes a lot about nothing in
    particular has none. Unlike IDF, this keeps a word that everyone uses but a few people use far more.
    """
    if not counts.nnz:
        return counts
    shares = counts.sum(axis=0, dtype=np.float64) / counts.sum(dtype=np.float64)
    row = row_of_cells(counts)
    kept = np.zeros(counts.nnz)
    for groups in groupings:
        totals = (grouping(groups, groups.max() + 1).tocsr() @ counts).sorted_indices()
        expected = totals.sum(axis=1)[row_of_cells(totals)] * shares[totals.indices]
        totals.data = 1 - (expected + deviations * np.sqrt(expected) + CONTINUITY) / totals.data
        kept = np.maximum(kept, totals[groups[row], counts.indices])
    return with_values(counts, kept * (1 + np.log(counts.data)))


def shuffle_words(counts: sparse.csr_array, seed: int = 0) -> sparse.csr_array:
    """The same words dealt out at random, each row keeping its length: the data as it would be without themes."""
    repeats = counts.data.astype(np.intp)
    terms = np.random.default_rng(seed).permutation(np.repeat(counts.indices, repeats))
    rows = np.repeat(row_of_cells(counts), repeats).astype(terms.dtype)
    return sparse.csr_array((np.ones(len(terms), np.float32), (rows, terms)), counts.shape)


def attentiveness(discussion: Discussion) -> Floats:
    """For each person, 1 unless their replies share far fewer words with what they answer than is usual here."""
    source, target = discussion.exchanges
    worded = (discussion.lengths[source] > 0) & (discussion.lengths[target] > 0)
    source, target = source[worded], target[worded]
    likeness = discussion.tfidf[source].multiply(discussion.tfidf[target]).sum(axis=1)
    total, count = discussion.per_person(source, likeness), discussion.per_person(source)
    usual = divide(total, count)[count > 0].mean() if len(source) else 0
    if not usual:
        return np.ones(len(discussion.people))
    benefit_of_doubt = 2  # Everyone starts with two usual replies.
    return np.minimum(1, 2 * (total / usual + benefit_of_doubt) / (count + benefit_of_doubt)) ** 2


def message_weights(discussion: Discussion) -> Floats:
    """What keeps the merely prolific from winning.

    Replies count by their writer's attentiveness. Someone's n posts that nobody answers or cites count as the root of
    n. However often a text is copied, all the copies together count for less than the original.
    """
    writer = np.maximum(discussion.author, 0)
    ignored = ~discussion.is_reply & discussion.signed
    ignored[discussion.target] = False
    weights = np.where(discussion.is_reply, attentiveness(discussion)[writer], 1.0)
    weights[ignored] /= np.sqrt(discussion.per_person(ignored)[writer[ignored]])
    fingerprints = discussion.counts @ np.random.default_rng(0).random(len(discussion.terms))
    _, original, text, copies = np.unique(fingerprints, return_index=True, return_inverse=True, return_counts=True)
    shares = 1 / copies[text]
    shares[original] = 1
    return weights * shares * discussion.signed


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
