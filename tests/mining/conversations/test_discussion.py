"""Targets, words, periods and the paper's baselines."""

from datetime import date, timedelta
from math import log

import numpy as np
import pytest
from scipy import sparse

from socialminer.mining.authority import hits
from socialminer.mining.conversations.describe import name_for
from socialminer.mining.conversations.discussion import read_discussion
from socialminer.mining.conversations.experts import divergences
from socialminer.mining.conversations.targets_and_words import find_addresses
from socialminer.mining.conversations.tensor import split_time, suitable_grain
from socialminer.mining.conversations.types import Message

NAMES = ["Ann Lee", "Bob Stone", "Mark Hill", "Will Ray", "kettle_fan", "Bob Marsh", "Karth", "Karth", ""]
THREAD = [Message(n, name, name, thread=0 if n else None) for n, name in enumerate(NAMES)]
ELSEWHERE = Message(50, "Zed", "Zed")


@pytest.mark.parametrize(
    ("text", "fields", "targets"),
    [
        ("Quite so.", {}, {0}),
        ("Quite so.", {"parent": 2}, {2}),
        ("Hi Karth, sweets?", {"parent": 0}, {7}),  # Their latest reply.
        ("Mark and bob stone are right", {}, {1, 2}),
        ("Mark said it first", {"parent": 4}, {2, 4}),
        ("@BobMarsh, see kettle_fan", {}, {4, 5}),
        ("Bob is right", {}, {0}),  # Which one?
        ("Will it leave a mark?", {}, {0}),
        ("@will yes", {}, {3}),
        ("Zed said so in another thread", {}, {0}),
        ("As here", {"cites": (50, 999)}, {0, 9}),
        ("Quite so.", {"parent": 8}, set()),  # Deleted.
        ("One more thing", {"person": "Ann Lee"}, set()),
        ("Quite so. Karth", {"person": "Karth"}, {0}),
    ],
)
def test_targets_of_a_reply(text, fields, targets):
    reply = Message(**{"key": 100, "person": "new", "text": text, "thread": 0} | fields)
    later = Message(101, "Quite", "Quite", thread=0)
    assert {a.target for a in find_addresses([*THREAD, ELSEWHERE, reply, later]) if a.source == 10} == targets


def words_of(discussion, message):
    return {discussion.terms[n] for n in discussion.counts[[message]].indices}


def test_a_reply_says_only_its_own_words():
    signature = "Institute Nature Forest Biometrics Unit Brussels"
    texts = ["copper lids rattle loudly", "steel spouts drip slowly", "glass walls crack easily"]
    messages = [Message(0, "ann", "Ann", "Kettles", " ".join([*texts, signature, "Ann often boils water"]))]
    messages += [
        Message(n, "bob", "Bob", "Re: Kettles", f"Hi Ann, boils {text} water{n}. @cid {signature}", thread=0)
        for n, text in enumerate((f"{text} {text}" for text in texts), 1)
    ]
    assert words_of(read_discussion(messages, stop_words=["Lid"]), 1) == {"boils", "copper", "rattle", "loudly"}
    assert "brussels" in words_of(read_discussion(messages, keep_signatures=True), 1)


def test_a_message_in_two_languages_loses_the_stop_words_of_both():
    texts = [("fr", "la bouilloire"), ("en", "the kettle: dans la bouilloire de Paris"), ("en", "a car and a kettle")]
    discussion = read_discussion(
        [Message(n, text=text, language=language) for n, (language, text) in enumerate(texts * 2)]
    )
    assert not words_of(discussion, 1) & {"dans", "la", "de"}
    assert words_of(discussion, 2) == {"car", "kettle"}


@pytest.mark.parametrize(("length", "grain", "first"), [(60, "day", 10), (400, "week", 8), (2000, "month", 1)])
def test_the_grain_suits_the_period(length, grain, first):
    days = [date(2024, 1, 10) + timedelta(n % length) for n in range(2000)]
    assert suitable_grain([*days, date(1970, 1, 1), None]) == grain
    periods = split_time([None, *days], grain)
    assert periods.starts[periods.of_message[1]] == date(2024, 1, first)
    assert periods.of_message[0] == len(periods.starts)


def test_hits_gives_the_leading_singular_vectors():
    network = np.random.default_rng(0).integers(4, size=(6, 6)).astype(float)
    left, _, right = np.linalg.svd(network)
    hubs, authorities = hits(sparse.csr_array(network))
    assert hubs == pytest.approx(abs(left[:, 0]))
    assert authorities == pytest.approx(abs(right[0]))


def test_divergence_is_equation_10():
    texts = {"asks": "copper steel", "keeps": "copper steel", "strays": "golf tennis", "too": "golf tennis"}
    messages = [Message(n, who, text=text, thread=0 if n else None) for n, (who, text) in enumerate(texts.items())]
    discussion = read_discussion(messages)
    found = dict(zip(discussion.people, divergences(discussion), strict=True))
    assert found["keeps"] == pytest.approx(log(0.5 / (0.9 * 0.5 + 0.1 / 4)))
    assert found["strays"] == pytest.approx(log(0.5 / (0.1 / 4)))
    assert np.isnan(found["asks"])


def test_a_name_joins_phrases_and_keeps_their_spelling():
    messages = [Message(n, text="We fit random effects in SPSS, and a slope too.") for n in range(4)]
    assert name_for(["effects", "spss", "random", "slope", "fit"], messages) == "Random effects, SPSS, slope"
