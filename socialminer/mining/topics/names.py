"""A readable name for each topic: the stretch of a headline that says what the members share, or else their subject."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import chain, islice, repeat

from socialminer.mining.curves import is_event
from socialminer.mining.sampling import spread
from socialminer.mining.text.stopwords import CALENDAR_WORDS
from socialminer.mining.text.words import Word
from socialminer.mining.topics.phrases import Phrase, SharedPhrase, phrases, shared_words
from socialminer.mining.topics.terms import Vocabulary
from socialminer.mining.topics.tuning import Naming, Phrasing
from socialminer.mining.topics.types import TopicTerm
from socialminer.mining.topics.window import Window, document_frequencies

_DAY = 86_400
_CHATTY_WORDS = {"why", "how", "what", "here", "you", "your", "i", "my", "we", "he", "his", "she", "it", "they", "this"}
_LOOSE_START = {"after", "and", "are", "as", "but", "for", "is", "or", "says", "that", "to", "which", "while", "with"}
_LOOSE_END = {"a", "an", "and", "at", "by", "for", "from", "is", "of", "or", "the", "to", "via", "with"}

_CAPITALISED = re.compile(r"[A-Z][a-z]*(?:['’][a-z]+)?")
_LOWER_WORD = re.compile(r"\b(?!who\b|it\b)[a-z]{2,4}\b")
_INNER_WORD = re.compile(r"(?<=\W)\w+(?:['’](?!s\b)\w+)?")


@dataclass(frozen=True, slots=True)
class _Subject:
    shares: dict[str, float]  # For each stem: the share of the other headlines that have it too.
    values: dict[str, float]  # The same, less for a stem that is common in the whole window.
    worth: dict[str, float]  # What saying it adds to a name's score, or takes away.
    stray_cost: float


class Namer:
    """Names the topics of one window in turn. No two get names with the same stems."""

    def __init__(self, window: Window, vocabulary: Vocabulary, tuning: Naming, phrasing: Phrasing) -> None:
        self._tuning, self._phrasing = tuning, phrasing
        self._window, self._vocabulary, self._casing = window, vocabulary, Casing(window)
        shares = document_frequencies(window.counts) / (len(window.documents) + 10)
        self._usual = dict(zip(window.stems, shares.tolist(), strict=True))
        self._outlets = {_letters(outlet) for outlet in {document.outlet for document in window.documents} if outlet}
        self._taken: set[frozenset[str]] = set()
        self._given: set[str] = set()

    def name(self, members: Sequence[int], terms: Sequence[TopicTerm]) -> str:
        """`members` come best fit first."""
        window = self._window
        wordings = [frozenset([word.stem for word in window.words[member]]) for member in members]
        distinct: dict[frozenset[str], int] = {}
        for wording, member in zip(wordings, members, strict=True):
            distinct.setdefault(wording, member)
        are_posts = not any(window.documents[member].title for member in members[: self._tuning.headlines])
        commonest, copies = Counter(wordings).most_common(1)[0]
        if copies > max(self._tuning.one_report * len(members), 2):
            distinct = {
                wording: member for wording, member in distinct.items() if _is_like(wording, commonest, self._tuning)
            }
        subject = self._subject(list(distinct), self._tuning.stray_in_post if are_posts else self._tuning.stray_word)
        headlines = list(distinct.values())

        shared = self._shared(headlines, subject)
        main = next(shared, None) if len(distinct) >= self._tuning.varied else None
        if phrase := self._best_phrase(headlines, subject, terms, main):
            return self._unique(self._casing.as_sentence(phrase.text, phrase.words))
        if main := main or next(shared, None):
            return self._unique(self._by_subject(main, shared, subject, min(len(headlines), self._tuning.sample)))
        listed = ", ".join(self._casing.spell(term.word) for term in terms[: self._tuning.aspects + 1])
        return self._unique(self._casing.as_sentence(listed or "Untitled posts", ()))

    def _best_phrase(
        self, headlines: Sequence[int], subject: _Subject, terms: Sequence[TopicTerm], main: SharedPhrase | None
    ) -> Phrase | None:
        """Where `main` is given, a phrase must be just that, or add what other members say too."""
        known = {word.stem for word in main.words} if main else set()
        given = known | self._window.keywords
        is_lasting = main is not None and not self._is_event(headlines)
        least = self._tuning.least_news if is_lasting else self._tuning.least_news_of_event if main else 0

        def has_news(stems: Iterable[str]) -> bool:
            return not least or math.fsum(subject.shares.get(stem, 0) for stem in {*stems} - given) >= least

        best = [n for n in headlines[: self._tuning.headlines] if has_news(word.stem for word in self._window.words[n])]
        scored = [(_score(phrase, subject, terms, self._tuning), phrase) for phrase in self._phrases(best, subject)]
        for score, phrase in sorted(scored, key=lambda pair: -pair[0]):
            if score < self._tuning.least_score and len(headlines) >= self._tuning.broad:
                break
            stems = frozenset(word.stem for word in phrase.words if word.stem)
            if is_lasting and any(subject.shares.get(stem, 0) < self._tuning.least_lasting for stem in stems):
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

    def _shared(self, headlines: Sequence[int], subject: _Subject) -> Iterator[SharedPhrase]:
        """What the headlines share, strongest first. Not their leads, whose common words are a series' boilerplate."""
        window = self._window
        strongest = sorted(subject.values, key=subject.values.__getitem__, reverse=True)
        stems = (stem for stem in strongest if stem not in window.keywords and not self._vocabulary.is_filler(stem))
        sample = [(window.headlines[n], window.headline_words[n]) for n in spread(headlines, self._tuning.sample)]
        outlets = Counter(window.documents[n].outlet for n in headlines)
        mastheads = {_letters(outlet) for outlet, count in outlets.items() if 2 * count > len(headlines)}
        yield from (one for one in shared_words(stems, sample) if not mastheads or _letters(one.text) not in mastheads)

    def _by_subject(self, main: SharedPhrase, others: Iterator[SharedPhrase], subject: _Subject, size: int) -> str:
        """Such as "Apple: FBI, iPhone", or "Floods, rains, rivers" where no one subject leads."""
        name = self._casing.as_sentence(main.text, main.words)
        leads = max(subject.shares[word.stem] for word in main.words) >= self._tuning.core_share
        least = max(self._tuning.aspect_share * size, 3) if leads and name.casefold() not in self._given else 1
        found = [self._aspect(one, main) for one in islice(others, self._tuning.aspects) if len(one.uses) >= least]
        # Of "KitKat" and "KitKat update", the second says both.
        aspects = [one for one in found if not any(set(one.split()) < set(other.split()) for other in found)]
        return f"{name}{': ' if leads else ', '}{', '.join(aspects)}" if aspects else name

    def _aspect(self, shared: SharedPhrase, main: SharedPhrase) -> str:
        """After "Docker", "Docker containers" is "containers". A name stays whole: "React Native"."""
        words, text, said = shared.words, shared.text, {word.stem for word in main.words}
        new = [self._casing.spell(word.lower) for word in words if word.stem not in said]
        is_plain = len(new) == 1 and new[0].islower() and len(text.split()) <= len(words)
        return new[0] if len(words) == 1 or is_plain else text

    def _subject(self, headlines: Sequence[frozenset[str]], stray_word: float) -> _Subject:
        counts, others = Counter(sorted(chain.from_iterable(headlines))), len(headlines) - 1
        shares = {stem: (count - 1 + 0.1) / (others + 0.1) for stem, count in counts.items()}
        values = {stem: share * (1 - self._usual[stem]) for stem, share in shares.items()}
        total = sum(nlargest(self._tuning.key_stems, values.values())) or 1
        stray_cost = stray_word * math.log2(len(headlines) + 1)
        # Among many headlines, a word that only one of them has is its own detail, and costs double.
        lone_cost = stray_cost if len(headlines) >= 2 * self._tuning.broad else 0
        worth = {
            stem: values[stem] / total
            - stray_cost * max(1 - share / self._tuning.core_share, 0)
            - lone_cost * (counts[stem] == 1)
            for stem, share in shares.items()
        }
        return _Subject(shares, values, worth, stray_cost)

    def _phrases(self, members: Sequence[int], subject: _Subject) -> list[Phrase]:
        def is_core(stem: str) -> bool:
            return subject.shares.get(stem, 0) >= self._tuning.core_share

        found = [
            list(phrases(self._window.headlines[n], self._window.languages[n], is_core, self._phrasing))
            for n in members
        ]
        uses = Counter(text for own in found for text in {phrase.text for phrase in own})
        # What several writers cut out alike is a set phrase, whatever its edges.
        return [
            phrase._replace(cost=phrase.cost / 2) if uses[phrase.text] >= self._tuning.set_phrase else phrase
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


def _score(phrase: Phrase, subject: _Subject, terms: Sequence[TopicTerm], tuning: Naming) -> float:
    words = phrase.words
    stems = [word.stem for word in words if word.stem]
    distinct = dict.fromkeys(stems)
    score = sum(map(subject.worth.get, distinct, repeat(-subject.stray_cost))) - phrase.cost
    score -= tuning.repeated_word * (len(stems) - len(distinct))
    score -= tuning.long * max(len(words) - tuning.easy_length, 0) + dict(enumerate(tuning.short, 1)).get(len(stems), 0)
    if not is_sentence_case(words):
        score -= tuning.title_case
    lower = {word.lower for word in words}
    for cost, term in zip(tuning.missed_terms, terms, strict=False):
        score -= cost * lower.isdisjoint(term.forms)
    if not lower.isdisjoint(CALENDAR_WORDS):
        score -= tuning.dated
    if not lower.isdisjoint(_CHATTY_WORDS):
        score -= tuning.chatty
    if words[0].lower in _LOOSE_START or words[-1].lower in _LOOSE_END:
        score -= tuning.loose
    return score


def _is_like(wording: frozenset[str], other: frozenset[str], tuning: Naming) -> bool:
    return len(wording & other) >= tuning.core_share * len(other)


def _letters(name: str) -> str:
    return re.sub(r"^(?:www\.|the )|\.(?:com|org|net)$|\W", "", name.casefold())


def is_sentence_case(words: Sequence[Word]) -> bool:
    return any(map(_shows_sentence_case, words))


def _shows_sentence_case(word: Word) -> bool:
    return word.text.islower() and len(word.text) > 3 and word.text.isalpha() and word.stem != ""


class Casing:
    """How each word is written in the middle of the window's sentence-case headlines."""

    def __init__(self, window: Window) -> None:
        plain = set(filter(_shows_sentence_case, window.lexicon))
        uses = Counter(chain.from_iterable(row[1:] for row in window.words if not plain.isdisjoint(row)))
        self._lower: dict[str, int] = defaultdict(int)  # By stem: lower-case uses less the others.
        commonest_last = [window.lexicon[n] for n in window.uses.sum(axis=0).argsort(kind="stable").tolist()]
        self._spelling = {word.lower: word.text for word in commonest_last}
        for word in sorted(filter(uses.__contains__, window.lexicon), key=uses.__getitem__):
            count = uses[word]
            self._lower[word.stem] += count if word.text.islower() else -count
            self._spelling[word.lower] = word.text

    def spell(self, lower: str) -> str:
        return self._spelling.get(lower, lower)

    def as_sentence(self, text: str, words: Sequence[Word]) -> str:
        """All or nothing: a word of unknown case leaves the text as it is, since a lowered name reads as a fault."""
        capitalised = [word for word in words[1:] if _CAPITALISED.fullmatch(word.text)]
        known = all(not word.stem or word.stem in self._lower for word in capitalised)
        if known and not is_sentence_case(words):
            lowered = {word.text for word in capitalised if self._is_common(word)}
            text = _INNER_WORD.sub(lambda found: found[0].lower() if found[0] in lowered else found[0], text)
        text = _LOWER_WORD.sub(self._as_acronym, text)
        return text if re.match(r"\w+[A-Z]", text) else text[0].upper() + text[1:]  # "iPhone" keeps its small i.

    def _as_acronym(self, found: re.Match[str]) -> str:
        usual = self.spell(found[0])
        return usual if usual.isupper() and found[0] != "us" else found[0]

    def _is_common(self, word: Word) -> bool:
        return self._lower[word.stem] > 0 if word.stem else len(word.text) > 1 or word.text == "A"
