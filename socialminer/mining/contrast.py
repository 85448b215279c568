"""The words and word pairs that set one group of texts apart from another. Loads no NumPy."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import log

from socialminer.mining.query.compose import from_groups
from socialminer.mining.text.words import all_words

MIN_TEXTS = 3
MIN_RATIO = 2
MIN_EVIDENCE = 6.6  # The G-test's value at one chance in a hundred.
# A term is passed over when this share of its texts is already explained by one that was chosen.
MAX_OVERLAP = 0.6

Stems = tuple[str, ...]


@dataclass(frozen=True)
class Distinctive:
    label: str  # Its commonest spelling.
    forms: tuple[str, ...]  # All its spellings in the texts.

    @property
    def query(self) -> str:
        return from_groups([self.forms])


def distinctive_terms(
    texts: Iterable[str],
    others: Iterable[str],
    *,
    language: str = "",
    ignore: Iterable[str] = (),
    limit: int = 8,
    min_ratio: float = MIN_RATIO,
) -> list[Distinctive]:
    """Terms in a far larger share of `texts` than of `others`, by Dunning's G-test. Repeated texts count once."""
    own, rest = sorted(set(texts)), set(others)
    ignored = {word.stem for phrase in ignore for word in all_words(phrase, language)}
    holders: dict[Stems, set[int]] = defaultdict(set)
    spellings: dict[Stems, Counter[str]] = defaultdict(Counter)
    for position, text in enumerate(own):
        for stems, spelling in _terms(text, language):
            if ignored.isdisjoint(stems):
                holders[stems].add(position)
                spellings[stems][spelling] += 1
    elsewhere = Counter(stems for text in rest for stems in {stems for stems, _ in _terms(text, language)})

    scored = []
    for stems, held in holders.items():
        if len(held) >= MIN_TEXTS and len(held) * len(rest) >= min_ratio * elsewhere[stems] * len(own):
            evidence = _g_test(len(held), len(own), elsewhere[stems], len(rest))
            if evidence >= MIN_EVIDENCE:
                # A pair says more than its words, so it wins where it is nearly as strong.
                scored.append((-evidence * (1.4 if len(stems) == 2 else 1), stems))

    chosen: list[Stems] = []
    for _, stems in sorted(scored):
        if len(chosen) == limit:
            break
        held = holders[stems]
        if all(len(held & holders[other]) < MAX_OVERLAP * min(len(held), len(holders[other])) for other in chosen):
            chosen.append(stems)
    return [_described(spellings[stems]) for stems in chosen]


def _terms(text: str, language: str) -> Iterator[tuple[Stems, str]]:
    before = None
    for word in all_words(text, language):
        if word.stem and not word.text.isdigit():
            yield (word.stem,), word.text
        if word.stem and before and before.stem and not before.text.isdigit():
            yield (before.stem, word.stem), f"{before.text} {word.text}"
        before = word


def _g_test(hits: int, size: int, other_hits: int, other_size: int) -> float:
    share = (hits + other_hits) / (size + other_size)
    cells = [(hits, size * share), (size - hits, size * (1 - share))]
    cells += [(other_hits, other_size * share), (other_size - other_hits, other_size * (1 - share))]
    return 2 * sum(seen * log(seen / expected) for seen, expected in cells if seen)


def _described(spellings: Counter[str]) -> Distinctive:
    # Headlines capitalise every word, so any spelling in small letters shows that the term is no name.
    label = max(spellings, key=lambda spelling: spellings[spelling] * (4 if spelling.islower() else 1))
    return Distinctive(label, tuple(sorted({spelling.lower() for spelling in spellings})))
