"""Whom each message addresses (section 6.1 of the paper)."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from socialminer.mining.conversations.types import Message
from socialminer.mining.text.stopwords import stop_words

_TOKEN = re.compile(r"(@?)(\w+)")
_LONGEST_NAME = 4  # Words


class Address(NamedTuple):
    """From one message to another, by their positions."""

    source: int
    target: int
    cited: bool  # By a link alone.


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
