"""A topic's terms, as words that people wrote."""

import re
from collections import Counter, defaultdict
from functools import cache
from itertools import islice

import numpy as np

from socialminer.mining.text.stopwords import CALENDAR_WORDS
from socialminer.mining.topics.types import TopicTerm
from socialminer.mining.topics.window import Factor, Window

_MAX_TERMS = 10
_BARE_NUMBER = re.compile(r"[\d,]+(?:st|nd|rd|th)?")


class Vocabulary:
    def __init__(self, window: Window) -> None:
        self._window = window
        self._forms = defaultdict(list)
        for _, lower, stem in window.lexicon:
            self._forms[stem].append(lower)
        self.is_filler = cache(self._is_filler)

    def _is_filler(self, stem: str) -> bool:
        """Numbers, months and weekdays help to group articles, but do not say what a group is about."""
        return all(form in CALENDAR_WORDS or _BARE_NUMBER.fullmatch(form) for form in self._forms[stem])

    def terms(self, factor: Factor) -> tuple[TopicTerm, ...]:
        """The factor's strongest stems, each spelled as the topic's members most often spell it."""
        strongest = np.argsort(-factor.weights, kind="stable")[: 4 * _MAX_TERMS]
        pairs = zip(factor.columns[strongest].tolist(), factor.weights[strongest].tolist(), strict=True)
        weighted = [(self._window.stems[column], weight) for column, weight in pairs if weight > 0]
        telling = list(islice((pair for pair in weighted if not self.is_filler(pair[0])), _MAX_TERMS))
        weighted = telling or weighted[:_MAX_TERMS]
        used = Counter([word.lower for member in factor.members.tolist() for word in self._window.words[member]])
        terms = []
        for stem, weight in weighted:
            forms = tuple(sorted(set(self._forms[stem])))
            terms.append(TopicTerm(max(forms, key=used.__getitem__), round(weight / weighted[0][1], 4), forms))
        return tuple(terms)
