"""Who leads: each person's rank, and the evidence for it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

import numpy as np
from scipy import sparse

from socialminer.mining.authority import hits
from socialminer.mining.conversations.baselines import divergences, reply_network
from socialminer.mining.conversations.describe import membership, strongest
from socialminer.mining.conversations.fitting import Fit
from socialminer.mining.conversations.talk import Talk
from socialminer.mining.conversations.tensor import Floats, Ints, divide
from socialminer.mining.conversations.types import FoundPerson

MOST_PEOPLE = 5000
MOST_BY_OTHER_MEASURES = 100
PARTNERS = 12
THEMES = 8


def focus(talk: Talk, fits: Sequence[Fit]) -> Floats:
    """For each message, the share of its words that goes to its theme, less what `message_weights` took off."""
    given = np.zeros(len(talk.messages))
    for fit in fits:
        np.maximum.at(given, fit.entries.message, fit.affinity.sum(axis=1))
    return np.minimum(1, divide(given, talk.counts.sum(axis=1) + 1))


def response(talk: Talk) -> Floats:
    """For each message, the replies and citations from others, and the likes or shares that its source reports."""
    return np.bincount(talk.target, minlength=len(talk.messages)) + talk.engagement


def expert_scores(talk: Talk, fits: Sequence[Fit]) -> Floats:
    """Writing on the themes, with diminishing returns, times being heard by many.

    Neither is enough alone: one who only asks is answered too, and anyone can write a lot.
    """
    written = talk.per_person(talk.signed, focus(talk, fits)[talk.signed])
    heard = reply_network(talk, *talk.exchanges).sqrt().sum(axis=0)  # A pen friend counts for less than a crowd.
    liked = talk.per_person(talk.signed, np.log1p(talk.engagement[talk.signed]) / np.sqrt(_volume(talk)))
    return np.log1p(written) * np.sqrt(1 + heard + liked)


def importance_scores(fits: Sequence[Fit]) -> Floats:
    """The paper's importance, as author and as recipient, added up over the factors by their weights."""
    return np.sum(
        [np.maximum(mode, 0) ** 2 @ fit.factors.weights for fit in fits for mode in fit.factors.modes[:-2]], 0
    )


def plain_scores(talk: Talk) -> tuple[str, Floats]:
    """Where there are no themes to be expert in: the best measure that the data has, and the scores by it."""
    known = talk.author >= 0
    measures = {
        "engagement": talk.per_person(known, response(talk)[known]),
        "pickups": talk.per_person(np.unique(_picked_up(talk))),
        "originals": talk.per_person(np.unique(talk.origins)),
    }
    name = next((name for name, scores in measures.items() if scores.any()), "engagement")
    return name, measures[name].astype(float)


def _picked_up(talk: Talk) -> Ints:
    """Each original, once for every other person who later ran it."""
    writers = talk.author[talk.inside]
    pairs = np.column_stack([talk.origins, writers])[talk.author[talk.origins] != writers]
    return np.unique(pairs, axis=0)[:, 0]


def describe_people(
    talk: Talk, fits: Sequence[Fit], labels: Ints, scores: Floats, named: Collection[str], hits_steps: int
) -> list[FoundPerson]:
    """The leading people by any measure, and those `named`, in the order of their scores."""
    network = reply_network(talk, *talk.exchanges)
    hubs, authorities = hits(network, hits_steps)
    on_theme = focus(talk, fits)
    replying = np.unique(talk.source[~talk.cited])
    counts = {
        "messages": talk.per_person(talk.signed),
        "posts": talk.per_person(talk.signed & ~talk.is_reply),
        "replies": talk.per_person(replying),
        "replies_received": talk.per_person(talk.target[~talk.cited]),
        "citations_received": talk.per_person(talk.target[talk.cited]),
        "responders": network.count_nonzero(axis=0),
        "engagement": talk.per_person(talk.signed, talk.engagement[talk.signed]),
        "originals": talk.per_person(np.unique(talk.origins)),
        "pickups": talk.per_person(np.unique(_picked_up(talk))),
        "on_theme": talk.per_person(on_theme > 0),
    }
    order = np.lexsort((-counts["messages"], -counts["responders"], -scores))
    kept = np.array([person in named for person in talk.people], bool)
    kept[order[:MOST_PEOPLE]] = True
    for measure in (hubs, authorities, counts["messages"]):
        kept[strongest(measure, MOST_BY_OTHER_MEASURES)] = True

    written = membership(talk, labels)
    shares = _theme_shares(talk, fits)
    divergence = divergences(talk)
    partners = _partners(talk, network, kept)
    merit = _merit(talk, on_theme)
    best = _by_person(talk.author, np.flatnonzero(talk.signed)[np.argsort(-merit[talk.signed], kind="stable")])
    received = _by_person(talk.author[talk.target], np.arange(len(talk.target)))
    names = {message.person: message.name for message in talk.messages}
    return [
        FoundPerson(
            person=talk.people[p],
            name=names[talk.people[p]],
            score=round(float(divide(scores[p], scores.max())), 4),
            hub=round(float(hubs[p]), 6),
            authority=round(float(authorities[p]), 6),
            divergence=None if np.isnan(divergence[p]) else round(float(divergence[p]), 3),
            community=int(written[:, p].argmax()) if written[:, p].any() else None,
            themes=[(int(r), round(float(shares[p, r]), 4)) for r in strongest(shares[p], THEMES)],
            partners=partners[p],
            written=talk.keys(best[p]),
            received=talk.keys(talk.source[received[p]]),
            **{name: int(count[p]) for name, count in counts.items()},
        )
        for p in order[kept[order]]
    ]


def _merit(talk: Talk, on_theme: Floats) -> Floats:
    """Which of a person's messages to read first: the most answered and cited, then the best liked and most telling."""
    person = {message.key: message.person for message in talk.messages}
    citing = Counter(key for m in talk.messages for key in set(m.cites) if person.get(key) != m.person)
    answers = np.bincount(talk.target[~talk.cited], minlength=len(talk.messages))
    heard = answers + np.array([citing[message.key] for message in talk.messages])
    taken_up = np.bincount(_picked_up(talk), minlength=len(talk.messages))
    return 6 * np.log1p(heard) + np.log1p(talk.engagement + taken_up) + on_theme * np.log1p(talk.lengths)


def _volume(talk: Talk) -> Floats:
    return talk.per_person(talk.signed)[talk.author[talk.signed]]


def _theme_shares(talk: Talk, fits: Sequence[Fit]) -> Floats:
    """(people, themes): each one's share of a theme's author weights, where they wrote a message that belongs to it."""
    shares = [np.zeros((len(talk.people), 0))]
    for fit in fits:
        weights = np.maximum(fit.factors.modes[0], 0)
        wrote = fit.entries.listed(fit.values).groupings[0] @ fit.affinity > 0
        shares.append(divide(weights, weights.sum(axis=0)) * wrote)
    return np.hstack(shares)


def _by_person(person: Ints, order: Ints) -> dict[int, list[int]]:
    grouped = defaultdict(list)
    for who, item in zip(person[order].tolist(), order.tolist(), strict=True):
        grouped[who].append(item)
    return grouped


def _partners(talk: Talk, network: sparse.csr_array, kept: np.ndarray) -> dict[int, list[tuple[str, int, int]]]:
    sent = dict(network.todok().items())
    both = (network + network.T).tocoo()
    partners: dict[int, list[tuple[str, int, int]]] = defaultdict(list)
    order = np.lexsort((both.col, -both.data))
    for one, other in zip(both.row[order].tolist(), both.col[order].tolist(), strict=True):
        if kept[one] and kept[other] and len(partners[one]) < PARTNERS:
            partners[one].append((talk.people[other], int(sent.get((one, other), 0)), int(sent.get((other, one), 0))))
    return partners
