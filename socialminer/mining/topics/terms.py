"""A topic's terms, as words that people wrote."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from socialminer.mining.topics.types import Term
from socialminer.mining.topics.window import Window

_MAX_TERMS = 10


def spellings(window: Window) -> dict[str, tuple[str, ...]]:
    """For each stem, the lower-case words in the window that have it."""
    forms = defaultdict(set)
    for word in {word for row in window.words for word in row}:
        forms[word.stem].add(word.lower)
    return {stem: tuple(sorted(words)) for stem, words in forms.items()}


def top_terms(
    window: Window,
    members: Sequence[int],
    columns: NDArray[np.integer],
    weights: NDArray[np.floating],
    forms: dict[str, tuple[str, ...]],
) -> tuple[Term, ...]:
    """The strongest of a topic's weighted columns, each spelled as the topic's members most often spell it."""
    best = [n for n in np.argsort(-weights, kind="stable")[:_MAX_TERMS] if weights[n] > 0]
    used = Counter(word.lower for member in members for word in window.words[member])
    terms = []
    for n in best:
        choices = forms[window.stems[columns[n]]]
        terms.append(Term(max(choices, key=used.__getitem__), round(float(weights[n] / weights[best[0]]), 4), choices))
    return tuple(terms)
