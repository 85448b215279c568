"""A readable name for each topic: the stretch of a member's headline that best says what the members share."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import chain

from socialminer.mining.text.stopwords import CALENDAR_WORDS
from socialminer.mining.topics.casing import Casing, is_sentence_case
from socialminer.mining.topics.phrases import Phrase, phrases
from socialminer.mining.topics.term_list import term_list
from socialminer.mining.topics.terms import Vocabulary
from socialminer.mining.topics.types import Term
from socialminer.mining.topics.window import Window, document_frequencies

_HEADLINES = 6  # The best-fitting ones, that phrases are taken from.
_KEY_STEMS = 5  # A name that holds this many of the topic's strongest stems scores 1.
_CORE_SHARE = 0.4
_SET_PHRASE = 4
# A group of this many different headlines, which no phrase sums up this well, is named by a list of its terms.
_BROAD = 8
_LEAST_SCORE = 0.2

# What spoils a name, on that scale.
_STRAY_WORD = 0.035  # One that the other members lack; it counts again each time their number doubles.
_STRAY_IN_POST = 0.1  # Unlike a headline, a post was not written to sum anything up.
_MISSED_TERMS = (0.2, 0.1)  # The topic's strongest, and the next.
_REPEATED_WORD = 0.2
_LONG = 0.03  # For each word past _EASY_LENGTH.
_EASY_LENGTH = 6
_SHORT = {1: 0.35, 2: 0.15}
_TITLE_CASE = 0.08
_DATED = 0.25
_CHATTY = 0.15
_LOOSE = 0.4
_CHATTY_WORDS = {"why", "how", "what", "here", "you", "your", "i", "my", "we", "he", "his", "she", "it", "they", "this"}
_LOOSE_START = {"after", "and", "are", "as", "but", "for", "is", "or", "says", "that", "to", "which", "while", "with"}
_LOOSE_END = {"a", "an", "and", "at", "by", "for", "from", "is", "of", "or", "the", "to", "via", "with"}


@dataclass(frozen=True, slots=True)
class _Subject:
    shares: dict[str, float]  # For each stem: the share of the other headlines that have it too.
    values: dict[str, float]  # What saying it adds to a name.
    stray_cost: float


class Namer:
    """Names the topics of one window in turn. No two get names with the same stems."""

    def __init__(self, window: Window, vocabulary: Vocabulary) -> None:
        self._window, self._vocabulary, self._casing = window, vocabulary, Casing(window)
        shares = document_frequencies(window.counts) / (len(window.documents) + 10)
        self._usual = dict(zip(window.stems, shares.tolist(), strict=True))
        self._outlets = {_letters(outlet) for outlet in {document.outlet for document in window.documents} if outlet}
        self._taken: set[frozenset[str]] = set()
        self._given: set[str] = set()

    def name(self, members: Sequence[int], terms: Sequence[Term]) -> str:
        """`members` come best fit first."""
        distinct: dict[frozenset[str], int] = {}
        for member in members:
            distinct.setdefault(frozenset(word.stem for word in self._window.words[member]), member)
        are_posts = not any(self._window.documents[member].title for member in members[:_HEADLINES])
        subject = self._subject(list(distinct), _STRAY_IN_POST if are_posts else _STRAY_WORD)
        candidates = self._phrases(list(distinct.values())[:_HEADLINES], subject)
        scored = [(_score(phrase, subject, terms), phrase) for phrase in candidates]
        for score, phrase in sorted(scored, key=lambda pair: -pair[0]):
            if score < _LEAST_SCORE and len(distinct) >= _BROAD:
                break
            stems = frozenset(word.stem for word in phrase.words if word.stem)
            if stems not in self._taken and self._is_telling(phrase, stems, subject):
                self._taken.add(stems)
                return self._unique(self._casing.as_sentence(phrase.text, phrase.words))
        headlines = [self._window.headlines[member] for member in distinct.values()]
        listed = term_list(terms, headlines, self._casing.spell) or "Untitled posts"
        return self._unique(self._casing.as_sentence(listed, ()))

    def _subject(self, headlines: Sequence[frozenset[str]], stray_word: float) -> _Subject:
        counts, others = Counter(stem for stems in headlines for stem in stems), len(headlines) - 1
        shares = {stem: (count - 1 + 0.1) / (others + 0.1) for stem, count in counts.items()}
        values = {stem: share * (1 - self._usual[stem]) for stem, share in shares.items()}
        total = sum(nlargest(_KEY_STEMS, values.values())) or 1
        stray_cost = stray_word * math.log2(len(headlines) + 1)
        return _Subject(shares, {stem: value / total for stem, value in values.items()}, stray_cost)

    def _phrases(self, members: Sequence[int], subject: _Subject) -> list[Phrase]:
        def is_core(stem: str) -> bool:
            return subject.shares.get(stem, 0) >= _CORE_SHARE

        found = [list(phrases(self._window.headlines[n], self._window.languages[n], is_core)) for n in members]
        uses = Counter(text for own in found for text in {phrase.text for phrase in own})
        # What several writers cut out alike is a set phrase, whatever its edges.
        return [
            phrase._replace(cost=phrase.cost / 2) if uses[phrase.text] >= _SET_PHRASE else phrase
            for phrase in chain.from_iterable(found)
        ]

    def _is_telling(self, phrase: Phrase, stems: frozenset[str], subject: _Subject) -> bool:
        if stems & self._window.banned or _letters(phrase.text) in self._outlets:
            return False
        own = [stem for stem in stems - self._window.keywords if stem in subject.shares]
        return any(not self._vocabulary.is_filler(stem) and (len(own) > 1 or self._usual[stem] < 0.5) for stem in own)

    def _unique(self, name: str) -> str:
        numbered, number = name, 1
        while numbered.casefold() in self._given:
            number += 1
            numbered = f"{name} ({number})"
        self._given.add(numbered.casefold())
        return numbered


def _score(phrase: Phrase, subject: _Subject, terms: Sequence[Term]) -> float:
    words = phrase.words
    stems = [word.stem for word in words if word.stem]
    score = sum(subject.values.get(stem, 0) for stem in dict.fromkeys(stems)) - phrase.cost
    score -= subject.stray_cost * sum(max(1 - subject.shares.get(stem, 0) / _CORE_SHARE, 0) for stem in stems)
    score -= _REPEATED_WORD * (len(stems) - len(set(stems)))
    score -= _LONG * max(len(words) - _EASY_LENGTH, 0) + _SHORT.get(len(stems), 0)
    if not is_sentence_case(words):
        score -= _TITLE_CASE
    lower = {word.lower for word in words}
    score -= sum(cost for cost, term in zip(_MISSED_TERMS, terms, strict=False) if lower.isdisjoint(term.forms))
    if lower & CALENDAR_WORDS:
        score -= _DATED
    if lower & _CHATTY_WORDS:
        score -= _CHATTY
    if words[0].lower in _LOOSE_START or words[-1].lower in _LOOSE_END:
        score -= _LOOSE
    return score


def _letters(name: str) -> str:
    return re.sub(r"^(?:www\.|the )|\.(?:com|org|net)$|\W", "", name.casefold())
