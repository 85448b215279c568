"""The stretches of a headline that can stand alone as a name."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from socialminer.mining.text.words import Word, read_word, word_spans
from socialminer.mining.topics.tuning import Phrasing

_BREAK = re.compile(r"[:;|()\[\]{}<>?!…—–•：；（）【】？！。，]|\.\.|--|https?:|www\.|\n")
_ASIDE = re.compile(r" \([^()]{1,20}\)")  # Such as a ticker symbol.
_ABBREVIATION = re.compile(
    r"(?:[A-Z]|Co|Corp|Dept|Dr|Gen|Gov|Inc|Jr|Lt|Ltd|Mrs?|Ms|Mt|No|Prof|Rep|Sen|St|[Vv]s)$"
)  # "St. Louis", "Apple Inc. buys"
_STOP_BEFORE = {
    **dict.fromkeys(["after", "ahead", "amid", "because", "but", "despite", "following", "when", "while"], 0.05),
    **dict.fromkeys(["as", "at", "during", "for", "in", "near", "on", "since", "that", "which", "who", "with"], 0.15),
    **dict.fromkeys(["against", "and", "by", "from", "over", "to"], 0.3),  # These more often complete a verb.
}
_OPENS_CLAUSE = frozenset(["after", "as", "because", "but", "that", "when", "which", "while", "who"])
_JOINING_WORDS = frozenset(["of", "for", "in", "on", "and", "vs"])
# After one of these comes a verb whose object is still to come: "Google to bring".
_WANTS_OBJECT = frozenset(["to", "will", "may", "could", "can", "would", "might", "should"])
_QUOTES = re.compile(r"[\"“”《》]|«\s*|\s*»|(?<!\w)['‘’]+|(?<!s)['’]+(?!\w)")

_JOINED_SHARE = 0.55  # A neighbour belongs to a phrase if it stands beside it this often.
_LONGEST = 4
_BEGINNING = 5  # Words that share this many letters are variants: "Sudan" and "Sudanese".
_UNBROKEN = re.compile(r"[\w '’&.+#-]{1,50}")
_VAGUE = frozenset(
    "best better big build building day first get good inc make making need new old one open people released run "  # noqa: SIM905
    "says top two use used using way work world year years".split()
)

Headline = tuple[str, tuple[Word, ...]]  # Its text and its content words.


class Phrase(NamedTuple):
    text: str
    words: tuple[Word, ...]
    cost: float


class _Token(NamedTuple):
    word: Word
    start: int
    end: int
    gap: str  # What stands between it and the next word.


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


def phrases(headline: str, language: str, is_core: Callable[[str], bool], tuning: Phrasing) -> Iterator[Phrase]:
    """Clauses, clauses cut short at a natural edge, and runs of words whose stems are at the core of the topic."""
    headline = without_asides(headline)
    for clause, edged in _read(headline, language, tuning):
        yield from edged
        yield from _cut(headline, clause, _core_spans(clause, language, is_core, tuning), tuning)


@lru_cache(maxsize=2000)  # Windows overlap, and the next has many of the same best headlines.
def _read(headline: str, language: str, tuning: Phrasing) -> list[tuple[list[_Token], list[Phrase]]]:
    """Each clause, with those of its phrases that do not depend on the topic."""
    found = []
    for clause in _clauses(headline, language):
        shortened, edged = (
            _shortened(headline, clause, tuning),
            list(_cut(headline, clause, _edged_spans(clause, language, tuning), tuning)),
        )
        found.append((clause, [shortened, *edged] if shortened else edged))
    return found


def _cut(
    headline: str, clause: list[_Token], spans: Iterator[tuple[int, int, float]], tuning: Phrasing
) -> Iterator[Phrase]:
    for first, last, cost in spans:
        start, end = clause[first].start, clause[last].end
        if last - first < tuning.max_words and end - start <= tuning.max_length:
            if first == 0 and clause[last].gap.lstrip().startswith("?"):
                end = headline.index("?", end) + 1
            yield Phrase(_text(headline, start, end), tuple([token.word for token in clause[first : last + 1]]), cost)


def without_asides(headline: str) -> str:
    return _ASIDE.sub("", headline) or headline


def _shortened(headline: str, clause: list[_Token], tuning: Phrasing) -> Phrase | None:
    """The last resort for a clause that is too long: its beginning, marked as such."""
    kept = [token for token in clause[: tuning.max_words - 2] if token.end - clause[0].start < tuning.max_length]
    while kept and not kept[-1].word.stem:
        kept.pop()
    if not kept or (len(clause) <= tuning.max_words and clause[-1].end - clause[0].start <= tuning.max_length):
        return None
    return Phrase(
        f"{_text(headline, kept[0].start, kept[-1].end)}…", tuple(token.word for token in kept), tuning.shortened
    )


def _is_english(language: str) -> bool:
    return language in ("", "en")


def _clauses(headline: str, language: str) -> Iterator[list[_Token]]:
    clause: list[_Token] = []
    for (start, end), (following, _) in pairwise([*word_spans(headline), (len(headline), 0)]):
        text, gap = headline[start:end], headline[end:following]
        sign = headline[start - 1 : start]
        is_tag = sign == "@" or (sign == "#" and "#" in gap)
        if not is_tag:  # A handle, or a hashtag in a row of them, is no part of a sentence.
            clause.append(_Token(read_word(text, language), start, end, gap))
        if clause and (is_tag or following == len(headline) or _ends_clause(text, gap, headline[following], language)):
            yield clause
            clause = []


def _ends_clause(text: str, gap: str, next_letter: str, language: str) -> bool:
    if gap == " ":
        return language in ("zh", "ja") and not text.isascii()
    if gap in (":", "–") and text[-1].isdigit():  # A time or a score.
        return False
    ends_sentence = ". " in gap and not next_letter.islower() and not _ABBREVIATION.match(text)
    return ends_sentence or _BREAK.search(gap) is not None


def _edged_spans(clause: list[_Token], language: str, tuning: Phrasing) -> Iterator[tuple[int, int, float]]:
    starts = [(0, 0.0)] + [(n + 1, tuning.after_comma) for n, token in enumerate(clause[:-1]) if "," in token.gap]
    cost: float | None
    for last, token in enumerate(clause):
        if last == len(clause) - 1:
            if ".." in token.gap or "…" in token.gap:  # The source cut the title off.
                continue
            cost = tuning.question if "?" in token.gap else tuning.fragment if "@" in token.gap else 0.0
        elif not token.word.stem:
            continue
        elif "," in token.gap:
            cost = tuning.before_comma
        elif token.gap == " - ":  # A dash, or a hyphen as GDELT writes it.
            cost = tuning.fragment
        else:
            cost = _cost_of_stopping_before(clause, last + 1, language, tuning)
        if cost is not None:
            yield from ((first, last, cost + more) for first, more in starts if first < last)


def _cost_of_stopping_before(clause: list[_Token], position: int, language: str, tuning: Phrasing) -> float | None:
    """None where the words so far cannot stand without the rest."""
    word = clause[position].word
    if word.stem or position < 3 or sum([token.word.stem != "" for token in clause[:position]]) < 3:
        return None
    if not _is_english(language):
        return tuning.before_stop_word if clause[position - 1].gap else tuning.fragment
    if any(token.word.lower in _OPENS_CLAUSE or "," in token.gap for token in clause[1:position][-4:]):
        return None  # A second clause has only just begun.
    if clause[position - 2].word.lower in _WANTS_OBJECT or "-" in clause[position - 1].gap + clause[position].gap:
        return None
    return _STOP_BEFORE.get(word.lower)


def _core_spans(
    clause: list[_Token], language: str, is_core: Callable[[str], bool], tuning: Phrasing
) -> Iterator[tuple[int, int, float]]:
    run: list[int] = []
    for position, token in enumerate(clause):
        if token.word.stem and is_core(token.word.stem):
            run.append(position)
            ends = "," in token.gap
        elif token.word.text.isdigit():
            ends = False
        else:
            ends = bool(token.word.stem) or (_is_english(language) and token.word.lower not in _JOINING_WORDS)
        if run and (ends or position == len(clause) - 1):
            yield *_whole_compounds(clause, run[0], run[-1]), tuning.fragment
            run = []


def _whole_compounds(clause: list[_Token], first: int, last: int) -> tuple[int, int]:
    while first > 0 and "-" in clause[first - 1].gap:
        first -= 1
    while last < len(clause) - 1 and "-" in clause[last].gap:
        last += 1
    return first, last


def _text(headline: str, start: int, end: int) -> str:
    start -= start > 0 and headline[start - 1] in "$£€¥#"
    end += headline[end : end + 1] == "%"
    text = headline[start:end]
    is_plain = text.isascii() and '"' not in text and "'" not in text
    return " ".join((text if is_plain else _QUOTES.sub("", text)).split())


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
