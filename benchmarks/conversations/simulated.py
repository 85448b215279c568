"""The invented bloggers of the paper's sections 5.1 and 5.2, at its baseline parameters."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import product
from pathlib import Path

import numpy as np

from socialminer.mining.conversations.types import Message
from socialminer.sources.files.csv_writing import csv_lines

TOPICS, KEYWORDS, ORDINARY, BOOST, DAYS, LENGTH = 5, 5, 100, 10, 100, 100
# Made-up words that no stemmer shortens. The first five are the first topic's keywords, and so on.
WORDS = ["".join(letters) + "k" for letters in product("bdfgm", "aiouy", "lnprv")][: TOPICS * KEYWORDS + ORDINARY]


@dataclass(frozen=True)
class Simulation:
    messages: list[Message]
    experts: list[set[str]]  # For each topic.

    def found(self, rankings: list[list[str]]) -> float:
        """The share of experts who head a factor's authors, where as many places count as a topic has experts."""
        everyone = set().union(*self.experts)
        heads = {person for ranking in rankings[:TOPICS] for person in ranking[: len(self.experts[0])]}
        return len(heads & everyone) / len(everyone)


def keywords_found(rankings: list[list[str]]) -> float:
    heads = {word for ranking in rankings[:TOPICS] for word in ranking[:KEYWORDS]}
    return len(heads & set(WORDS[: TOPICS * KEYWORDS])) / (TOPICS * KEYWORDS)


def posting(seed: int, others: int = 10, posts: int = 10) -> Simulation:
    """Section 5.1: one expert for each topic, among people who write on none."""
    generator = np.random.default_rng(seed)
    people = _people(generator, TOPICS + others)
    written = [
        (day, person, document(generator, n if n < TOPICS else None))
        for n, person in enumerate(people)
        for day in _days(generator, posts)
    ]
    messages = [Message(n, who, who, text=text, day=day) for n, (day, who, text) in enumerate(sorted(written))]
    return Simulation(messages, [{person} for person in people[:TOPICS]])


def exchanging(seed: int, groups: int = 5, size: int = 5, loners: int = 20, posts: int = 30) -> Simulation:
    """Section 5.2: groups of experts, groups of friends, and people who write to anyone.

    A message is a reply to an empty post by its recipient, so that nothing but the message says anything.
    """
    generator = np.random.default_rng(seed)
    people = _people(generator, (TOPICS + groups) * size + loners)
    circles = [people[n * size : (n + 1) * size] for n in range(TOPICS + groups)]
    sent = defaultdict(list)
    for n, person in enumerate(people):
        circle = circles[n // size] if n // size < len(circles) else people
        for day in _days(generator, posts):
            recipient = str(generator.choice([other for other in circle if other != person]))
            sent[day].append((person, recipient, document(generator, n // size if n // size < TOPICS else None)))
    messages: list[Message] = []
    for day in sorted(sent):
        for person, recipient, text in sorted(sent[day]):
            key = len(messages)
            messages.append(Message(key, recipient, recipient, day=day))
            messages.append(Message(key + 1, person, person, text=text, day=day, thread=key, parent=key))
    return Simulation(messages, [set(circle) for circle in circles[:TOPICS]])


def write_messages(messages: list[Message], path: Path) -> None:
    rows = ((m.key, m.key if m.thread is None else m.thread, m.parent, m.name, m.day, m.text) for m in messages)
    lines = csv_lines(["id", "thread", "parent", "author", "published", "text"], rows)
    path.write_text("".join(lines), encoding="utf-8", newline="")


def document(generator: np.random.Generator, topic: int | None) -> str:
    odds = np.ones(len(WORDS))
    if topic is not None:
        odds[topic * KEYWORDS : (topic + 1) * KEYWORDS] = BOOST
    return " ".join(WORDS[n] for n in generator.choice(len(WORDS), LENGTH, p=odds / odds.sum()))


def _people(generator: np.random.Generator, count: int) -> list[str]:
    return [f"blogger{n}" for n in generator.permutation(count)]  # Shuffled, so that a name gives nothing away.


def _days(generator: np.random.Generator, count: int) -> list[date]:
    return [date(2007, 1, 1) + timedelta(days=int(n)) for n in generator.choice(DAYS, count, replace=False)]
