"""The two tensors of a conversation, factorised the paper's way or the default's."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from socialminer.mining.conversations.als import best_parafac
from socialminer.mining.conversations.periods import Periods
from socialminer.mining.conversations.poisson import explain, poisson_parafac
from socialminer.mining.conversations.start import starting_terms, without_duplicates, word_profiles
from socialminer.mining.conversations.talk import Discussion
from socialminer.mining.conversations.tensor import Factors, Floats, Ints, Tensor, scale_rows
from socialminer.mining.conversations.tuning import ClassicSettings, ThemeSettings
from socialminer.mining.conversations.weighting import excess_weights, message_weights, pivoted_weights, shuffle_words
from socialminer.mining.topics.window import document_frequencies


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
