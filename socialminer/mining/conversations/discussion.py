"""Messages as arrays: who wrote which words, when, in which thread, and to whom."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from socialminer.mining.conversations.targets_and_words import find_addresses, read_words
from socialminer.mining.conversations.tensor import Floats, Ints, grouping, scale_rows
from socialminer.mining.conversations.tuning import DEFAULTS, WordSettings
from socialminer.mining.conversations.types import Message
from socialminer.mining.topics.window import document_frequencies, weigh

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Discussion:
    messages: Sequence[Message]
    people: list[str]
    author: Ints  # For each message, a position in `people`, or -1.
    thread: Ints  # For each message, a position in `openers`.
    openers: Ints  # The first message that we hold of each thread.
    inside: Mask
    is_reply: Mask
    terms: list[str]  # The commonest spelling of each stem.
    counts: sparse.csr_array  # (messages, terms)
    lengths: Ints  # Words in each message, rare ones included.
    source: Ints  # For each address, the message that makes it,
    target: Ints  # the message that it answers or cites,
    cited: Mask  # and whether it only cites.

    @cached_property
    def signed(self) -> Mask:
        """The messages under study whose writer is known."""
        return self.inside & (self.author >= 0)

    @cached_property
    def exchanges(self) -> tuple[Ints, Ints]:
        """The source and target of the addresses between known people."""
        known = self.author[self.source] >= 0
        return self.source[known], self.target[known]

    @cached_property
    def by_thread(self) -> sparse.csr_array:
        return grouping(self.thread, len(self.openers)).tocsr()

    @cached_property
    def presence(self) -> sparse.csr_array:
        """(threads, people): how many messages each wrote in each."""
        cells = self.thread[self.signed], self.author[self.signed]
        return sparse.csr_array((np.ones(len(cells[0]), np.float32), cells), (len(self.openers), len(self.people)))

    @cached_property
    def tfidf(self) -> sparse.csr_array:
        return tfidf(self.counts)

    @cached_property
    def thread_words(self) -> sparse.csr_array:
        return tfidf(self.by_thread @ scale_rows(self.counts, self.inside.astype(np.float32)))

    @cached_property
    def engagement(self) -> Floats:
        return np.array([max(message.engagement, 0) for message in self.messages], float) * self.inside

    @cached_property
    def origins(self) -> Ints:
        """For each message under study, the first of its copies, which may be itself."""
        firsts: dict[int, int] = {}
        keys = ((n, message.copy_key) for n, message in enumerate(self.messages) if not message.outside)
        return np.array([n if key is None else firsts.setdefault(key, n) for n, key in keys], np.intp)

    def keys(self, messages: Ints | list[int]) -> list[int]:
        return [self.messages[n].key for n in messages]

    def per_person(self, messages: Ints | Mask, weights: NDArray | None = None) -> NDArray:
        """Count the given messages, or add up their weights, by their known writers."""
        return np.bincount(self.author[messages] + 1, weights, len(self.people) + 1)[1:]


def tfidf(counts: sparse.csr_array) -> sparse.csr_array:
    """Rows of length one. The inverse document frequency stays above zero, so a word that all use still counts."""
    damped = counts.log1p()
    return weigh(damped, np.log((counts.shape[0] + 1) / np.maximum(document_frequencies(counts), 1)))


def read_discussion(
    messages: Sequence[Message],
    settings: WordSettings = DEFAULTS.words,
    *,
    stop_words: Sequence[str] = (),
    keep_signatures: bool = False,
) -> Discussion:
    people = sorted({message.person for message in messages} - {""})
    number = {person: n for n, person in enumerate(people)}
    thread_numbers: dict[int, int] = {}
    thread = [thread_numbers.setdefault(m.key if m.thread is None else m.thread, len(thread_numbers)) for m in messages]
    is_reply = np.array([message.thread is not None for message in messages], bool)
    openers_first = np.argsort(is_reply, kind="stable")
    openers = openers_first[np.unique(np.array(thread)[openers_first], return_index=True)[1]]
    addresses = find_addresses(messages)
    author = np.array([number.get(message.person, -1) for message in messages], np.intp)
    words = read_words(messages, addresses, [messages[openers[n]] for n in thread], stop_words, settings)
    terms, counts = (words if keep_signatures else words.without_signatures(author, settings)).count()
    frequencies = document_frequencies(counts)
    commonest = np.argsort(-frequencies, kind="stable")[: settings.most_terms]
    kept = commonest[frequencies[commonest] >= min(2 + len(messages) // 5000, 10)]
    source, target, cited = np.array(addresses, np.intp).reshape(-1, 3).T
    return Discussion(
        messages=messages,
        people=people,
        author=author,
        thread=np.array(thread, np.intp),
        openers=openers,
        inside=np.array([not message.outside for message in messages], bool),
        is_reply=is_reply,
        terms=[terms[n] for n in kept],
        counts=counts[:, kept].sorted_indices(),
        lengths=counts.sum(axis=1).astype(np.intp),
        source=source,
        target=target,
        cited=cited.astype(bool),
    )
