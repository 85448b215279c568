"""The words and set phrases that a group's headlines share: the name of a subject that no one headline sums up."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from socialminer.mining.text.words import Word
from socialminer.mining.topics.phrases import without_asides

_JOINED_SHARE = 0.55  # A neighbour belongs to a phrase if it stands beside it this often.
_LONGEST = 4
_BEGINNING = 5  # Words that share this many letters are variants: "Sudan" and "Sudanese".
_UNBROKEN = re.compile(r"[\w '’&.+#-]{1,50}")
_VAGUE = frozenset(
    "best better big build building day first get good inc make making need new old one open people released run "  # noqa: SIM905
    "says top two use used using way work world year years".split()
)

Headline = tuple[str, tuple[Word, ...]]  # Its text and its content words.


class PhraseUse(NamedTuple):
    headline: str
    words: tuple[Word, ...]
    start: int
    stop: int


class SharedPhrase(NamedTuple):
    """A word or a set phrase, with its use in each headline that has it."""

    uses: list[PhraseUse]

    @property
    def words(self) -> tuple[Word, ...]:
        """In their commonest spelling."""
        return Counter(use.words[use.start : use.stop] for use in self.uses).most_common(1)[0][0]

    @property
    def text(self) -> str:
        """Empty for words that follow each other but are not one phrase, as on either side of a colon."""
        words = self.words
        if len(words) == 1:
            return words[0].text
        found = Counter(_stretch(use.headline, words) for use in self.uses)
        return next((text for text, _ in found.most_common() if text), "")


def _stretch(headline: str, words: tuple[Word, ...]) -> str:
    """The words with what stands between them, as in "Internet of Things". Empty where they are not one phrase."""
    start = headline.find(words[0].text)
    last = headline.find(words[-1].text, start + len(words[0].text))
    text = headline[start : last + len(words[-1].text)]
    return text if 0 <= start < last and _UNBROKEN.fullmatch(text) and text.count(" ") <= len(words) + 1 else ""


def shared_words(stems: Iterable[str], headlines: Sequence[Headline]) -> Iterator[SharedPhrase]:
    """For each of `stems` in turn, the phrase that it is usually part of. A stem that was said already is skipped."""
    said: set[str] = set()
    for stem in stems:
        if stem[:_BEGINNING] in said:
            continue
        uses = [use for headline in headlines if (use := _first_use(stem, *headline))]
        if uses and not _is_aside(uses):
            shared = SharedPhrase(_widened(uses))
            if len(shared.words) == 1 and shared.words[0].lower in _VAGUE:
                continue
            said.update(word.stem[:_BEGINNING] for word in shared.words)
            yield shared


def _first_use(stem: str, headline: str, words: tuple[Word, ...]) -> PhraseUse | None:
    for position, word in enumerate(words):
        if word.stem == stem:
            return PhraseUse(headline, words, position, position + 1)
    return None


def _is_aside(uses: list[PhraseUse]) -> bool:
    """Whether the word mostly stands in brackets or after a dollar sign, as a ticker symbol does."""
    texts = ((use.words[use.start].text, use.headline) for use in uses)
    aside = sum(
        text.isupper() and (f"${text}" in line or (text in line and text not in without_asides(line)))
        for text, line in texts
    )
    return 2 * aside > len(uses)


def _widened(uses: list[PhraseUse]) -> list[PhraseUse]:
    enough = max(_JOINED_SHARE * len(uses), 2)
    for _ in range(_LONGEST - 1):
        wider: dict[tuple[bool, str], list[PhraseUse]] = {}
        for headline, words, start, stop in uses:
            if stop < len(words):
                wider.setdefault((True, words[stop].stem), []).append(PhraseUse(headline, words, start, stop + 1))
            if start:
                wider.setdefault((False, words[start - 1].stem), []).append(PhraseUse(headline, words, start - 1, stop))
        best = max(wider.values(), key=len, default=[])
        if len(best) < enough or not SharedPhrase(best).text:
            break
        uses = best
    return uses
