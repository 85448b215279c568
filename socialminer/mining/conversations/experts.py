"""Who leads: each person's rank, and the evidence for it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

import numpy as np
from scipy import sparse

from socialminer.mining.authority import hits
from socialminer.mining.conversations.describe import membership, strongest
from socialminer.mining.conversations.discussion import Discussion
from socialminer.mining.conversations.fitting import Fit
from socialminer.mining.conversations.tensor import Floats, Ints, divide, grouping, row_of_cells
from socialminer.mining.conversations.types import FoundPerson

MOST_PEOPLE = 5000
MOST_BY_OTHER_MEASURES = 100
PARTNERS = 12
THEMES = 8

SMOOTHING = 0.1  # The share of everyday words mixed into a person's own; one unused word would else weigh infinitely.


def focus(discussion: Discussion, fits: Sequence[Fit]) -> Floats:
    """For each message, the share of its words that goes to its theme, less what `message_weights` took off."""
    given = np.zeros(len(discussion.messages))
    for fit in fits:
        np.maximum.at(given, fit.entries.message, fit.affinity.sum(axis=1))
    return np.minimum(1, divide(given, discussion.counts.sum(axis=1) + 1))


def response(discussion: Discussion) -> Floats:
    """For each message, the replies and citations from others, and the likes or shares that its source reports."""
    return np.bincount(discussion.target, minlength=len(discussion.messages)) + discussion.engagement


def expert_scores(discussion: Discussion, fits: Sequence[Fit]) -> Floats:
    """Writing on the themes, with diminishing returns, times being heard by many.

    Neither is enough alone: one who only asks is answered too, and anyone can write a lot.
    """
    written = discussion.per_person(discussion.signed, focus(discussion, fits)[discussion.signed])
    # A pen friend counts for less than a crowd.
    heard = reply_network(discussion, *discussion.exchanges).sqrt().sum(axis=0)
    liked = discussion.per_person(
        discussion.signed, np.log1p(discussion.engagement[discussion.signed]) / np.sqrt(_volume(discussion))
    )
    return np.log1p(written) * np.sqrt(1 + heard + liked)


def importance_scores(fits: Sequence[Fit]) -> Floats:
    """The paper's importance, as author and as recipient, added up over the factors by their weights."""
    return np.sum(
        [np.maximum(mode, 0) ** 2 @ fit.factors.weights for fit in fits for mode in fit.factors.modes[:-2]], 0
    )


def plain_scores(discussion: Discussion) -> tuple[str, Floats]:
    """Where there are no themes to be expert in: the best measure that the data has, and the scores by it."""
    known = discussion.author >= 0
    measures = {
        "engagement": discussion.per_person(known, response(discussion)[known]),
        "pickups": discussion.per_person(np.unique(_picked_up(discussion))),
        "originals": discussion.per_person(np.unique(discussion.origins)),
    }
    name = next((name for name, scores in measures.items() if scores.any()), "engagement")
    return name, measures[name].astype(float)


def _picked_up(discussion: Discussion) -> Ints:
    """Each original, once for every other person who later ran it."""
    writers = discussion.author[discussion.inside]
    pairs = np.column_stack([discussion.origins, writers])[discussion.author[discussion.origins] != writers]
    return np.unique(pairs, axis=0)[:, 0]


def describe_people(
    discussion: Discussion, fits: Sequence[Fit], labels: Ints, scores: Floats, named: Collection[str], hits_steps: int
) -> list[FoundPerson]:
    """The leading people by any measure, and those `named`, in the order of their scores."""
    network = reply_network(discussion, *discussion.exchanges)
    hubs, authorities = hits(network, hits_steps)
    on_theme = focus(discussion, fits)
    replying = np.unique(discussion.source[~discussion.cited])
    counts = {
        "messages": discussion.per_person(discussion.signed),
        "posts": discussion.per_person(discussion.signed & ~discussion.is_reply),
        "replies": discussion.per_person(replying),
        "replies_received": discussion.per_person(discussion.target[~discussion.cited]),
        "citations_received": discussion.per_person(discussion.target[discussion.cited]),
        "responders": network.count_nonzero(axis=0),
        "engagement": discussion.per_person(discussion.signed, discussion.engagement[discussion.signed]),
        "originals": discussion.per_person(np.unique(discussion.origins)),
        "pickups": discussion.per_person(np.unique(_picked_up(discussion))),
        "on_theme": discussion.per_person(on_theme > 0),
    }
    order = np.lexsort((-counts["messages"], -counts["responders"], -scores))
    kept = np.array([person in named for person in discussion.people], bool)
    kept[order[:MOST_PEOPLE]] = True
    for measure in (hubs, authorities, counts["messages"]):
        kept[strongest(measure, MOST_BY_OTHER_MEASURES)] = True

    written = membership(discussion, labels)
    shares = _theme_shares(discussion, fits)
    divergence = divergences(discussion)
    partners = _partners(discussion, network, kept)
    merit = _merit(discussion, on_theme)
    best = _by_person(
        discussion.author, np.flatnonzero(discussion.signed)[np.argsort(-merit[discussion.signed], kind="stable")]
    )
    received = _by_person(discussion.author[discussion.target], np.arange(len(discussion.target)))
    names = {message.person: message.name for message in discussion.messages}
    return [
        FoundPerson(
            person=discussion.people[p],
            name=names[discussion.people[p]],
            score=round(float(divide(scores[p], scores.max())), 4),
            hub=round(float(hubs[p]), 6),
            authority=round(float(authorities[p]), 6),
            divergence=None if np.isnan(divergence[p]) else round(float(divergence[p]), 3),
            community=int(written[:, p].argmax()) if written[:, p].any() else None,
            themes=[(int(r), round(float(shares[p, r]), 4)) for r in strongest(shares[p], THEMES)],
            partners=partners[p],
            written=discussion.keys(best[p]),
            received=discussion.keys(discussion.source[received[p]]),
            **{name: int(count[p]) for name, count in counts.items()},
        )
        for p in order[kept[order]]
    ]


def _merit(discussion: Discussion, on_theme: Floats) -> Floats:
    """Which of a person's messages to read first: the most answered and cited, then the best liked and most telling."""
    person = {message.key: message.person for message in discussion.messages}
    citing = Counter(key for m in discussion.messages for key in set(m.cites) if person.get(key) != m.person)
    answers = np.bincount(discussion.target[~discussion.cited], minlength=len(discussion.messages))
    heard = answers + np.array([citing[message.key] for message in discussion.messages])
    taken_up = np.bincount(_picked_up(discussion), minlength=len(discussion.messages))
    return 6 * np.log1p(heard) + np.log1p(discussion.engagement + taken_up) + on_theme * np.log1p(discussion.lengths)


def _volume(discussion: Discussion) -> Floats:
    return discussion.per_person(discussion.signed)[discussion.author[discussion.signed]]


def _theme_shares(discussion: Discussion, fits: Sequence[Fit]) -> Floats:
    """(people, themes): each one's share of a theme's author weights, where they wrote a message that belongs to it."""
    shares = [np.zeros((len(discussion.people), 0))]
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


def _partners(
    discussion: Discussion, network: sparse.csr_array, kept: np.ndarray
) -> dict[int, list[tuple[str, int, int]]]:
    sent = dict(network.todok().items())
    both = (network + network.T).tocoo()
    partners: dict[int, list[tuple[str, int, int]]] = defaultdict(list)
    order = np.lexsort((both.col, -both.data))
    for one, other in zip(both.row[order].tolist(), both.col[order].tolist(), strict=True):
        if kept[one] and kept[other] and len(partners[one]) < PARTNERS:
            partners[one].append(
                (discussion.people[other], int(sent.get((one, other), 0)), int(sent.get((other, one), 0)))
            )
    return partners


def reply_network(discussion: Discussion, source: Ints, target: Ints) -> sparse.csr_array:
    """(people, people): how often one addressed the other."""
    size = len(discussion.people)
    return sparse.csr_array(
        (np.ones(len(source)), (discussion.author[source], discussion.author[target])), (size, size)
    )


def divergences(discussion: Discussion) -> Floats:
    """Equation 10 for each person, in nats: P is the words they answered, Q their replies. NaN if either is empty."""
    source, target = discussion.exchanges
    said = _distributions(discussion, discussion.author[source], source)
    answered = _distributions(discussion, discussion.author[source], target)
    if not said.nnz or not answered.nnz:
        return np.full(len(discussion.people), np.nan)
    row, term, p = row_of_cells(answered), answered.indices, answered.data
    q = (1 - SMOOTHING) * said[row, term] + SMOOTHING * (discussion.counts.sum(axis=0) / discussion.counts.sum())[term]
    known = (np.diff(said.indptr) > 0) & (np.diff(answered.indptr) > 0)
    return np.where(known, np.bincount(row, p * np.log(p / q), len(discussion.people)), np.nan)


def _distributions(discussion: Discussion, person: Ints, message: Ints) -> sparse.csr_array:
    person, message = np.unique([person, message], axis=1)
    counts = (grouping(person, len(discussion.people)).tocsr() @ discussion.counts[message]).sorted_indices()
    counts.data = divide(counts.data, counts.sum(axis=1)[row_of_cells(counts)])
    return counts
