"""A readable name for each topic: the stretch of a headline that says what the members share, or else their subject."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import chain, islice, repeat

from socialminer.mining.sampling import spread
from socialminer.mining.stories.shape import is_event
from socialminer.mining.text.stopwords import CALENDAR_WORDS
from socialminer.mining.topics.casing import Casing, is_sentence_case
from socialminer.mining.topics.phrases import Phrase, phrases
from socialminer.mining.topics.shared_words import Shared, shared_words
from socialminer.mining.topics.terms import Vocabulary
from socialminer.mining.topics.types import Term
from socialminer.mining.topics.window import Window, document_frequencies

_HEADLINES = 6  # The best-fitting ones, that phrases are taken from.
_KEY_STEMS = 5  # A name that holds this many of the topic's strongest stems scores 1.
_CORE_SHARE = 0.4
_SET_PHRASE = 4
# A group of this many different headlines, which no phrase sums up this well, is named by its subject.
_BROAD = 8
_LEAST_SCORE = 0.2
# So is a group of this many that shares a subject and little else. One headline would pass off its news as theirs.
_VARIED = 5
_LEAST_NEWS = 0.45  # The summed shares of a phrase's other words.
_LEAST_NEWS_OF_EVENT = 0.15  # Headlines of the same few days tell one piece of news in different words.
_LEAST_LASTING = 0.2  # Over months, every word of the phrase must keep coming up.
_ONE_REPORT = 2 / 3  # A syndicated report that is this much of a group names it, whatever was swept up with it.
_SAMPLE = 60
_DAY = 86_400
_ASPECTS = 2
_ASPECT_SHARE = 0.08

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
    values: dict[str, float]  # The same, less for a stem that is common in the whole window.
    worth: dict[str, float]  # What saying it adds to a name's score, or takes away.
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
        window = self._window
        wordings = [frozenset([word.stem for word in window.words[member]]) for member in members]
        distinct: dict[frozenset[str], int] = {}
        for wording, member in zip(wordings, members, strict=True):
            distinct.setdefault(wording, member)
        are_posts = not any(window.documents[member].title for member in members[:_HEADLINES])
        commonest, copies = Counter(wordings).most_common(1)[0]
        if copies > max(_ONE_REPORT * len(members), 2):
            distinct = {wording: member for wording, member in distinct.items() if _is_like(wording, commonest)}
        subject = self._subject(list(distinct), _STRAY_IN_POST if are_posts else _STRAY_WORD)
        headlines = list(distinct.values())

        shared = self._shared(headlines, subject)
        main = next(shared, None) if len(distinct) >= _VARIED else None
        if phrase := self._best_phrase(headlines, subject, terms, main):
            return self._unique(self._casing.as_sentence(phrase.text, phrase.words))
        if main := main or next(shared, None):
            return self._unique(self._by_subject(main, shared, subject, min(len(headlines), _SAMPLE)))
        listed = ", ".join(self._casing.spell(term.word) for term in terms[: _ASPECTS + 1])
        return self._unique(self._casing.as_sentence(listed or "Untitled posts", ()))

    def _best_phrase(
        self, headlines: Sequence[int], subject: _Subject, terms: Sequence[Term], main: Shared | None
    ) -> Phrase | None:
        """Where `main` is given, a phrase must be just that, or add what other members say too."""
        known = {word.stem for word in main.words} if main else set()
        given = known | self._window.keywords
        is_lasting = main is not None and not self._is_event(headlines)
        least = _LEAST_NEWS if is_lasting else _LEAST_NEWS_OF_EVENT if main else 0

        def has_news(stems: Iterable[str]) -> bool:
            return not least or math.fsum(subject.shares.get(stem, 0) for stem in {*stems} - given) >= least

        best = [n for n in headlines[:_HEADLINES] if has_news(word.stem for word in self._window.words[n])]
        scored = [(_score(phrase, subject, terms), phrase) for phrase in self._phrases(best, subject)]
        for score, phrase in sorted(scored, key=lambda pair: -pair[0]):
            if score < _LEAST_SCORE and len(headlines) >= _BROAD:
                break
            stems = frozenset(word.stem for word in phrase.words if word.stem)
            if is_lasting and any(subject.shares.get(stem, 0) < _LEAST_LASTING for stem in stems):
                continue
            if (
                stems not in self._taken
                and (stems == known or has_news(stems))
                and self._is_telling(phrase, stems, subject)
            ):
                self._taken.add(stems)
                return phrase
        return None

    def _is_event(self, headlines: Sequence[int]) -> bool:
        return is_event(Counter(int(self._window.documents[n].moment // _DAY) for n in headlines))

    def _shared(self, headlines: Sequence[int], subject: _Subject) -> Iterator[Shared]:
        """What the headlines share, strongest first. Not their leads, whose common words are a series' boilerplate."""
        window = self._window
        strongest = sorted(subject.values, key=subject.values.__getitem__, reverse=True)
        stems = (stem for stem in strongest if stem not in window.keywords and not self._vocabulary.is_filler(stem))
        sample = [(window.headlines[n], window.headline_words[n]) for n in spread(headlines, _SAMPLE)]
        outlets = Counter(window.documents[n].outlet for n in headlines)
        mastheads = {_letters(outlet) for outlet, count in outlets.items() if 2 * count > len(headlines)}
        yield from (one for one in shared_words(stems, sample) if not mastheads or _letters(one.text) not in mastheads)

    def _by_subject(self, main: Shared, others: Iterator[Shared], subject: _Subject, size: int) -> str:
        """Such as "Apple: FBI, iPhone", or "Floods, rains, rivers" where no one subject leads."""
        name = self._casing.as_sentence(main.text, main.words)
        leads = max(subject.shares[word.stem] for word in main.words) >= _CORE_SHARE
        least = max(_ASPECT_SHARE * size, 3) if leads and name.casefold() not in self._given else 1
        found = [self._aspect(one, main) for one in islice(others, _ASPECTS) if len(one.uses) >= least]
        # Of "KitKat" and "KitKat update", the second says both.
        aspects = [one for one in found if not any(set(one.split()) < set(other.split()) for other in found)]
        return f"{name}{': ' if leads else ', '}{', '.join(aspects)}" if aspects else name

    def _aspect(self, shared: Shared, main: Shared) -> str:
        """After "Docker", "Docker containers" is "containers". A name stays whole: "React Native"."""
        words, text, said = shared.words, shared.text, {word.stem for word in main.words}
        new = [self._casing.spell(word.lower) for word in words if word.stem not in said]
        is_plain = len(new) == 1 and new[0].islower() and len(text.split()) <= len(words)
        return new[0] if len(words) == 1 or is_plain else text

    def _subject(self, headlines: Sequence[frozenset[str]], stray_word: float) -> _Subject:
        counts, others = Counter(sorted(chain.from_iterable(headlines))), len(headlines) - 1
        shares = {stem: (count - 1 + 0.1) / (others + 0.1) for stem, count in counts.items()}
        values = {stem: share * (1 - self._usual[stem]) for stem, share in shares.items()}
        total = sum(nlargest(_KEY_STEMS, values.values())) or 1
        stray_cost = stray_word * math.log2(len(headlines) + 1)
        # Among many headlines, a word that only one of them has is its own detail, and costs double.
        lone_cost = stray_cost if len(headlines) >= 2 * _BROAD else 0
        worth = {
            stem: values[stem] / total - stray_cost * max(1 - share / _CORE_SHARE, 0) - lone_cost * (counts[stem] == 1)
            for stem, share in shares.items()
        }
        return _Subject(shares, values, worth, stray_cost)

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
    distinct = dict.fromkeys(stems)
    score = sum(map(subject.worth.get, distinct, repeat(-subject.stray_cost))) - phrase.cost
    score -= _REPEATED_WORD * (len(stems) - len(distinct))
    score -= _LONG * max(len(words) - _EASY_LENGTH, 0) + _SHORT.get(len(stems), 0)
    if not is_sentence_case(words):
        score -= _TITLE_CASE
    lower = {word.lower for word in words}
    for cost, term in zip(_MISSED_TERMS, terms, strict=False):
        score -= cost * lower.isdisjoint(term.forms)
    if not lower.isdisjoint(CALENDAR_WORDS):
        score -= _DATED
    if not lower.isdisjoint(_CHATTY_WORDS):
        score -= _CHATTY
    if words[0].lower in _LOOSE_START or words[-1].lower in _LOOSE_END:
        score -= _LOOSE
    return score


def _is_like(wording: frozenset[str], other: frozenset[str]) -> bool:
    return len(wording & other) >= _CORE_SHARE * len(other)


def _letters(name: str) -> str:
    return re.sub(r"^(?:www\.|the )|\.(?:com|org|net)$|\W", "", name.casefold())
