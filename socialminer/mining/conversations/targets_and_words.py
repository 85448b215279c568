"""Whom each message addresses (section 6.1 of the paper), and the words that it says for itself."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from socialminer.mining.conversations.tensor import Ints
from socialminer.mining.conversations.tuning import WordSettings
from socialminer.mining.conversations.types import LONGEST_TEXT, Message
from socialminer.mining.text.stopwords import stop_words
from socialminer.mining.text.stopwords import stop_words as stop_words_of
from socialminer.mining.text.words import Word, content_words, stem

_TOKEN = re.compile(r"(@?)(\w+)")
_LONGEST_NAME = 4  # Words

_COURTESIES = ("cheers", "dear", "hello", "hi", "hope", "please", "regards", "thanks", "wrote")
_HANDLE = re.compile(r"(?<![\w.+-])[\w.+-]*@[\w.-]+", re.ASCII)  # Mail addresses too.


class Address(NamedTuple):
    """From one message to another, by their positions."""

    source: int
    target: int
    cited: bool  # By a link alone.


@dataclass(frozen=True)
class Words:
    """Every word of every message, in order."""

    terms: list[str]  # The commonest spelling of each stem, in the order of the stems.
    term: Ints
    message: Ints
    messages: int

    def count(self) -> tuple[list[str], sparse.csr_array]:
        cells = self.message, self.term
        return self.terms, sparse.csr_array(
            (np.ones(len(self.term), np.float32), cells), (self.messages, len(self.terms))
        )

    def without_signatures(self, author: Ints, settings: WordSettings) -> "Words":
        """Drop the runs of words that one writer keeps repeating, unless a message has next to nothing else."""
        length = settings.signature_words
        starts = len(self.term) - length + 1
        if starts < 1:
            return self
        runs = (author[self.message[:starts]] + 2).astype(np.uint64)
        for offset in range(length):
            runs = runs * np.uint64(0x9E3779B97F4A7C15) + self.term[offset : offset + starts].astype(np.uint64)
        _, run, uses = np.unique(runs, return_inverse=True, return_counts=True)
        repeated = (uses[run] >= settings.signature_uses) & (self.message[:starts] == self.message[length - 1 :])
        covered = np.convolve(repeated, np.ones(length, bool))
        remaining = np.bincount(self.message[~covered], minlength=self.messages)
        kept = ~covered | (remaining[self.message] < length)
        return replace(self, term=self.term[kept], message=self.message[kept])


def name_words(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for _, word in _TOKEN.findall(name)[:_LONGEST_NAME])


def find_addresses(messages: Sequence[Message]) -> list[Address]:
    """At most one address from a message to each known person, and none to its own writer.

    A reply addresses the earlier writers it names, and its parent. A parent that is just the opener says no more than
    that the reply is in the thread, so it counts only when nobody is named. Links address the cited writers as well.
    """
    position = {message.key: n for n, message in enumerate(messages)}
    threads: dict[int, _Roster] = defaultdict(_Roster)
    for n, message in enumerate(messages):
        if message.thread is None:  # First, since a wrong clock can date a reply before its opener.
            threads[message.key].add(message, n)
    addresses = []
    for n, message in enumerate(messages):
        if not message.outside:
            answered = [] if message.thread is None else _answered(message, threads[message.thread], position)
            cited = [position[key] for key in message.cites if key in position]
            by_person = {messages[t].person: Address(n, t, t not in answered) for t in [*cited, *answered]}
            addresses += [address for person, address in by_person.items() if person not in ("", message.person)]
        if message.thread is not None:
            threads[message.thread].add(message, n)
    return addresses


def _answered(reply: Message, roster: "_Roster", position: dict[int, int]) -> list[int]:
    targets = [roster.latest[person] for person in roster.named_in(reply) if person != reply.person]
    if reply.parent is not None and reply.parent != reply.thread:
        return [*targets, position[reply.parent]] if reply.parent in position else targets
    return targets or ([position[reply.thread]] if reply.thread in position else [])


class _Roster:
    """The people who have written in a thread so far."""

    def __init__(self) -> None:
        self.latest: dict[str, int] = {}
        self.openings: set[str] = set()  # The words that can begin a name.
        self.by_name: dict[tuple[str, ...], str] = {}
        self.by_first_name: dict[str, set[str]] = defaultdict(set)
        self.lower_case_handles: set[str] = set()

    def add(self, message: Message, position: int) -> None:
        if not message.person:
            return
        self.latest[message.person] = position
        if words := name_words(message.name):
            self.by_name[words] = self.by_name[("".join(words),)] = message.person  # "@AnnLee" is Ann Lee.
            self.openings |= {words[0], "".join(words)}
            if message.name.istitle() and " " in message.name:
                self.by_first_name[words[0]].add(message.person)
            elif message.name.islower():
                self.lower_case_handles.add(words[0])

    def named_in(self, reply: Message) -> Iterator[str]:
        tokens = _TOKEN.findall(reply.text)
        lower = [word.lower() for _, word in tokens]
        for n, (at, word) in enumerate(tokens):
            if lower[n] not in self.openings:
                continue
            whole = (self.by_name.get(tuple(lower[n : n + size])) for size in range(_LONGEST_NAME, 1, -1))
            if n + 1 < len(lower) and (person := next(filter(None, whole), None)):
                yield person
            elif at or self._reads_as_name(word, reply.language):
                yield from self._called(lower[n])

    def _reads_as_name(self, word: str, language: str) -> bool:
        """Written with a capital, Mark may be a person; but mark is a word, and so is Will."""
        ordinary = len(word) < 3 or word.lower() in stop_words(language)
        return not ordinary and (not word.islower() or word in self.lower_case_handles)

    def _called(self, word: str) -> set[str]:
        if (word,) in self.by_name:
            return {self.by_name[(word,)]}
        return self.by_first_name[word] if len(self.by_first_name[word]) == 1 else set()


def usual_language(messages: Sequence[Message]) -> str:
    languages = Counter(message.language for message in messages if message.language)
    return max(sorted(languages), key=languages.__getitem__, default="en")


def read_words(
    messages: Sequence[Message],
    addresses: Sequence[Address],
    openers: Sequence[Message],
    stop_words: Sequence[str],
    settings: WordSettings,
) -> Words:
    """`openers` holds the first message of each message's thread."""
    usual = usual_language(messages)
    names: dict[int, set[str]] = defaultdict(set)
    for source, target, cited in addresses:
        if not cited:
            names[source].update(name_words(messages[source].name), name_words(messages[target].name))
    uses = Counter(message.language or usual for message in messages)
    common = [language for language in sorted(uses) if uses[language] >= len(messages) / 100]
    numbers: dict[Word, int] = {}
    said, ends = array("i"), [0]
    for n, message in enumerate(messages):
        words = content_words(_own_text(message, openers[n]), message.language or usual)
        if len(common) > 1:
            words = _without_foreign_stop_words(words, common, settings.mixed)
        greeted = names.get(n, ())  # Greetings say who, which the other modes already know.
        said.extend(numbers.setdefault(w, len(numbers)) for w in words if w.lower not in greeted or w.text.islower())
        ends.append(len(said))
    banned = {stem(word.lower(), language) for word in stop_words for language in uses}
    banned |= {stem(word) for word in _COURTESIES}
    terms, term_of = _stem_columns(list(numbers), np.bincount(said, minlength=len(numbers)).tolist(), banned)
    term, writing = term_of[said], np.repeat(np.arange(len(messages), dtype=np.int32), np.diff(ends))
    return Words(terms, term[term >= 0], writing[term >= 0], len(messages))


def _own_text(message: Message, opener: Message) -> str:
    """The title and the text, but not a subject line that a reply only inherits."""
    inherited = message is not opener and opener.title and opener.title in message.title
    text = f"{'' if inherited else message.title}\n{message.text[:LONGEST_TEXT]}"
    return _HANDLE.sub(" ", text) if "@" in text else text


def _without_foreign_stop_words(words: list[Word], languages: Sequence[str], least: int) -> list[Word]:
    """For messages that mix languages. One such word proves nothing: "car" is French for "because"."""
    for language in languages:
        found = {word.lower for word in words} & stop_words_of(language)
        if len(found) >= least:
            words = [word for word in words if word.lower not in found]
    return words


def _stem_columns(words: list[Word], uses: list[int], banned: set[str]) -> tuple[list[str], Ints]:
    """A spelling for each stem, and each word's stem by its position, or -1 for a number or a banned word."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for word, count in zip(words, uses, strict=True):
        if word.stem not in banned and any(letter.isalpha() for letter in word.stem):
            spellings[word.stem][word.lower] += count
    column = {name: n for n, name in enumerate(sorted(spellings))}
    terms = [max(sorted(spellings[name]), key=spellings[name].__getitem__) for name in column]
    return terms, np.array([column.get(word.stem, -1) for word in words], np.int32)
