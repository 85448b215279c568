"""Factors and clusters, put into words."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse

from socialminer.mining.conversations.discussion import Discussion
from socialminer.mining.conversations.fitting import Fit
from socialminer.mining.conversations.targets_and_words import usual_language
from socialminer.mining.conversations.tensor import Floats, Ints, Periods, divide, grouping, row_of_cells, unit
from socialminer.mining.conversations.types import Bridge, FoundCommunity, FoundTheme, Message, Weighted
from socialminer.mining.text.words import all_words, stem
from socialminer.mining.topics.window import document_frequencies

TERMS = 20
PEOPLE = 20
BEST_THREADS = 10
CONNECTORS = 5
FAINT = 0.001

PARTS = 3
SAMPLE = 60  # Messages in which to look for phrases and spellings.
BOUND = 0.3  # Two terms are a phrase if the stronger is this often beside the other.


def strongest(weights: Floats, count: int | None = None) -> Ints:
    """The positions of the largest positive weights, largest first."""
    order = np.argsort(-weights, kind="stable")[:count]
    return order[weights[order] > 0]


def weighted(names: Sequence[str], weights: Floats, count: int | None = None) -> list[Weighted]:
    return [Weighted(names[n], round(float(weights[n]), 4)) for n in strongest(weights, count) if weights[n] >= FAINT]


def describe_themes(discussion: Discussion, periods: Periods, fit: Fit) -> list[FoundTheme]:
    *people, days, terms = fit.factors.modes
    message = fit.entries.message
    marks = _distinctive(np.maximum(terms, 0).T, np.maximum(terms, 0).mean(axis=1))
    starts = [start.isoformat() for start in periods.starts]
    themes = []
    for r in range(fit.factors.rank):
        given = np.bincount(message, fit.affinity[:, r], len(discussion.messages)).astype(float)
        own = strongest(given)
        # The root favours a thread where several take the theme up over one long message.
        threads = strongest(discussion.by_thread @ np.sqrt(given), BEST_THREADS)
        themes.append(
            FoundTheme(
                tensor=fit.entries.name,
                name=_name(discussion, marks[r] * _asked_about(discussion, own), own),
                weight=round(float(fit.factors.weights[r]), 4),
                terms=weighted(discussion.terms, terms[:, r], TERMS),
                authors=weighted(discussion.people, people[0][:, r], PEOPLE),
                recipients=weighted(discussion.people, people[1][:, r], PEOPLE) if people[1:] else [],
                days=weighted(starts, days[:-1, r]),
                voices=round(float(np.maximum(people[0][:, r], 0).sum() ** 2), 1),
                messages=discussion.keys(own),
                threads=discussion.keys(discussion.openers[threads]),
            )
        )
    return themes


def membership(discussion: Discussion, labels: Ints) -> Floats:
    """(communities, people): how many messages each wrote in each."""
    return (grouping(labels + 1, labels.max() + 2).tocsr() @ discussion.presence).toarray()[1:]


def by_size(labels: Ints) -> Ints:
    """Renumber the communities from the largest down, leaving no number out."""
    order = strongest(np.bincount(labels[labels >= 0]).astype(float))
    numbers = np.full(labels.max() + 2, -1)
    numbers[order] = np.arange(len(order))
    return numbers[labels]


def describe_communities(discussion: Discussion, labels: Ints) -> list[FoundCommunity]:
    if labels.max() < 0:
        return []
    words = discussion.thread_words
    totals = (grouping(labels + 1, labels.max() + 2).tocsr() @ words).toarray()[1:]
    shares = divide(totals, totals.sum(axis=1, keepdims=True))
    marks = unit(_distinctive(shares, divide(totals.sum(axis=0), totals.sum())))
    row = row_of_cells(words)
    typical = np.bincount(row, words.data * marks[labels[row], words.indices], len(labels))
    appeal = typical * np.log(2 + np.diff(discussion.presence.indptr))
    sizes = discussion.by_thread @ discussion.inside
    communities = []
    for c, written in enumerate(membership(discussion, labels)):
        threads = np.flatnonzero(labels == c)
        threads = threads[np.argsort(-appeal[threads], kind="stable")]
        communities.append(
            FoundCommunity(
                name=_name(discussion, marks[c], discussion.openers[threads]),
                terms=weighted(discussion.terms, marks[c], TERMS),
                threads=discussion.keys(discussion.openers[threads]),
                members=weighted(discussion.people, written, PEOPLE),
                people=int(np.count_nonzero(written)),
                messages=int(sizes[threads].sum()),
            )
        )
    return communities


def find_bridges(discussion: Discussion, labels: Ints) -> list[Bridge]:
    """The pairs of communities that share people, those that share most first."""
    from networkx import bipartite  # Loading it takes a tenth of a second.

    written = membership(discussion, labels)
    written = written[:, (travellers := np.flatnonzero(np.count_nonzero(written, axis=0) > 1))]
    names = [discussion.people[n] for n in travellers]
    if not names:
        return []
    attendance = bipartite.from_biadjacency_matrix(sparse.csr_array(written))
    shared = bipartite.weighted_projected_graph(attendance, range(len(written))).edges(data="weight")
    return [
        Bridge(a, b, people, weighted(names, np.minimum(written[a], written[b]), CONNECTORS))
        for a, b, people in sorted(shared, key=lambda edge: (-edge[2], edge))
    ]


def _distinctive(weights: Floats, usual: Floats) -> Floats:
    """Favour the terms that set a group apart from the others."""
    return weights * np.log1p(divide(weights, usual)) ** 2


def _asked_about(discussion: Discussion, messages: Ints) -> Floats:
    """Favour the terms with which these messages' threads open. They name the subject, and not a writer's habits."""
    uses = document_frequencies(discussion.counts[discussion.openers[np.unique(discussion.thread[messages])]])
    return np.sqrt(1.0 + uses)


def _name(discussion: Discussion, marks: Floats, messages: Ints) -> str:
    terms = [discussion.terms[n] for n in strongest(marks, 10)]
    return name_for(terms, [discussion.messages[n] for n in messages[:SAMPLE]]) or "(no words)"


def name_for(terms: Sequence[str], messages: Sequence[Message]) -> str:
    """The leading terms as people write them, joined into phrases where they belong together: "Random effects"."""
    language = usual_language(messages)
    stems = {stem(term, language): term for term in terms}
    written: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for message in messages[:SAMPLE]:
        for text in (message.title, message.text[:1000]):
            words = all_words(text, language)
            for word in words:
                if word.stem in stems:
                    written[(word.stem,)][word.text] += 1
            for one, other in pairwise(words):
                if one.stem != other.stem and {one.stem, other.stem} <= stems.keys():
                    written[one.stem, other.stem][f"{one.text} {other.text}"] += 1
    parts: list[str] = []
    free = dict(stems)
    while free and len(parts) < PARTS:
        first = next(iter(free))
        pairs: list[tuple[str, ...]] = [
            key for key in written if len(key) == 2 and first in key and set(key) <= free.keys()
        ]
        best = max(pairs, key=lambda key: written[key].total(), default=(first,))
        if written[best].total() < max(3, BOUND * written[(first,)].total()):
            best = (first,)
        parts.append(_usual_spelling(written[best]) or free[first])
        free = {key: term for key, term in free.items() if key not in best}
    name = ", ".join(parts)
    return name[:1].upper() + name[1:] if parts and parts[0].split()[0].islower() else name


def _usual_spelling(spellings: Counter[str]) -> str:
    """Lower case wins unless it is rare, since titles and sentences begin with capitals."""
    return max(spellings, key=lambda text: spellings[text] * (3 if text.islower() else 1), default="")
