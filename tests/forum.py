"""An invented forum: three subjects, each with its own three weeks, its regulars and one expert who answers them."""

from datetime import UTC, date, datetime, timedelta

import numpy as np

from socialminer.mining.conversations.types import Message
from socialminer.sources.records import Record

FIRST_DAY = date(2024, 1, 1)
SUBJECTS = {
    "tea": ["oolong", "sencha", "teapot", "infuser", "matcha", "leaves", "jasmine", "darjeeling", "strainer", "tannin"],
    "bikes": ["saddle", "chain", "derailleur", "spokes", "tyre", "pedal", "brake", "handlebar", "helmet", "crank"],
    "chess": ["gambit", "bishop", "rook", "endgame", "pawn", "castling", "knight", "checkmate", "tempo", "blunder"],
}
EVERYDAY = [f"word{n}" for n in range(80)]


def say(generator, words):
    own = generator.choice(words, 12) if words else []
    return " ".join(generator.permutation([*own, *generator.choice(EVERYDAY, 24 - len(own))]))


def forum(threads=20):
    generator = np.random.default_rng(0)
    messages = []
    for place, (subject, words) in enumerate(SUBJECTS.items()):
        for n in range(threads):
            first, day = len(messages), FIRST_DAY + timedelta(20 * place + n % 20)
            visitor = "traveller" if n % 10 == 0 else f"{subject}_{(n + 2) % 6}"
            for turn, person in enumerate([f"{subject}_{n % 6}", f"{subject}_expert", visitor]):
                placed = {"thread": first, "parent": first + turn - 1} if turn else {"title": f"{words[n % 10]} {n}"}
                messages.append(Message(len(messages), person, person, text=say(generator, words), day=day, **placed))
    return messages


def forum_records(threads=20):
    return [
        Record(
            title=m.title,
            text=m.text,
            author=m.name,
            published=datetime(m.day.year, m.day.month, m.day.day, 9 + m.key % 3, tzinfo=UTC),
            local_id=f"m{m.key}",
            thread="" if m.thread is None else f"m{m.thread}",
            parent="" if m.parent is None else f"m{m.parent}",
        )
        for m in forum(threads)
    ]
