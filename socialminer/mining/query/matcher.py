"""The definition of search: whether one article matches a query, and by which words. The index must agree with it.

A set of positions in a passage is the bits of one integer. Phrases and distances are then shifts, which cost the same
however often their words occur.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from operator import and_, or_
from typing import Literal, NamedTuple

from socialminer.mining.query.tokens import SIGNS, bare, forms, offsets, tokens
from socialminer.mining.query.tree import And, Field, Near, Node, Not, Or, Query, Term, Together, exclusions, walk

Span = tuple[int, int]  # Start and end, the end excluded.
_Hits = dict[int, int]  # For each length in words, the positions where a hit of that length starts, if any does.
_End = Literal["first", "last", "both"]


class _Word(NamedTuple):
    stem: str  # The token, up to any wildcard.
    wildcard: re.Pattern[str] | None
    form: re.Pattern[str] | None  # Set where case, a sign or a plus matters.


class _Passage:
    """A title or a text, tokenized only as far as a query needs."""

    def __init__(self, text: str, is_title: bool, tokenized: bool = False) -> None:
        self.text, self.is_title, self._tokenized = text, is_title, tokenized
        self._positions: dict[_Word, int] = {}

    def spellings(self, word: _Word) -> Iterator[str]:
        """The passage's tokens that the word stands for, whatever their case and signs."""
        if word.wildcard is None:
            return iter([word.stem] if word.stem in self._vocabulary else [])
        first, after = (bisect_left(self._alphabetical, word.stem + ending) for ending in ("", "\U0010ffff"))
        return filter(word.wildcard.fullmatch, self._alphabetical[first:after])

    def positions(self, word: _Word) -> int:
        if word not in self._positions:
            places = [place for token in self.spellings(word) for place in self._places[token]]
            if word.form:
                spelled = str.casefold if word.form.flags & re.IGNORECASE else str
                places = [place for place in places if word.form.fullmatch(spelled(self._forms[place]))]
            self._positions[word] = _bits(places)
        return self._positions[word]

    @cached_property
    def _tokens(self) -> list[str]:
        return self.text.split() if self._tokenized else tokens(self.text)

    @cached_property
    def _vocabulary(self) -> set[str]:
        return set(self._tokens)

    @cached_property
    def _alphabetical(self) -> list[str]:
        return sorted(self._vocabulary)

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for place, token in enumerate(self._tokens):
            places[token].append(place)
        return places

    @cached_property
    def _forms(self) -> list[str]:
        return forms(self.text)


@dataclass(frozen=True)
class Candidate:
    """What a query can see of an article. Reuse one for several queries: it is tokenized once."""

    title: str = ""
    text: str = ""
    host: str = ""
    author: str = ""
    language: str = ""
    tokenized: bool = False  # The title and text are their tokens, with spaces between. See `needs_spelling`.

    @cached_property
    def passages(self) -> tuple[_Passage, _Passage]:
        return _Passage(self.title, True, self.tokenized), _Passage(self.text, False, self.tokenized)


def matches(query: Query, candidate: Candidate) -> bool:
    return _holds(query.root, candidate)


def needs_spelling(query: Query) -> bool:
    """Whether case or a sign matters anywhere, so that tokens alone do not tell whether an article matches."""
    return any(word.form for term in walk(query.root) if isinstance(term, Term) for word in _words(term))


def is_excluded(query: Query, candidate: Candidate) -> bool:
    """For an article known only in part, which may match by the rest but cannot shake off an exclusion."""
    excluded = exclusions(query)
    return excluded is not None and matches(excluded, candidate)


def spans(query: Query, text: str, *, is_title: bool = False) -> list[Span]:
    """The stretches of `text` that count for the query, as character offsets, in order and not overlapping."""
    passage = _Passage(text, is_title)
    found = _union(_wanted_hits(query.root, passage, wanted=True))
    hits = sorted((first, first + length) for length, starts in found.items() for first in _listed(starts))
    places = offsets(text) if hits else []
    merged: list[Span] = []
    for first, after in hits:
        start, end = places[first][0], places[after - 1][1]
        if merged and start <= merged[-1][1]:
            start, earlier_end = merged.pop()
            end = max(end, earlier_end)
        merged.append((start, end))
    return merged


def field_test(field: Field) -> Callable[[str], bool]:
    """Whether a host, an author's name or a language code is one of the field's values."""
    if field.name == "site":
        endings = tuple(f".{value}" for value in field.values)
        return lambda host: f".{host.lower()}".endswith(endings)
    if field.name == "author":
        names = {tuple(tokens(value)) for value in field.values}
        return lambda name: tuple(tokens(name)) in names
    return lambda code: re.split("[-_]", code.lower())[0] in field.values


def wildcard_pattern(word: str) -> str:
    """A regular expression for one word, which both Python and PostgreSQL read."""
    return re.escape(word).replace(r"\*", "[^ ]*").replace(r"\?", "[^ ]")


def _holds(node: Node, candidate: Candidate) -> bool:
    match node:
        case Term():
            return any(_has_term(node, passage) for passage in candidate.passages)
        case And():
            return all(_holds(part, candidate) for part in node.parts)
        case Or():
            return any(_holds(part, candidate) for part in node.parts)
        case Not():
            return not _holds(node.part, candidate)
        case Field():
            return field_test(node)(getattr(candidate, "host" if node.name == "site" else node.name))
    return any(_hits(node, passage) for passage in candidate.passages)


def _wanted_hits(node: Node, passage: _Passage, wanted: bool) -> Iterator[_Hits]:
    if isinstance(node, And | Or):
        for part in node.parts:
            yield from _wanted_hits(part, passage, wanted)
    elif isinstance(node, Not):
        yield from _wanted_hits(node.part, passage, not wanted)
    elif wanted:
        yield _hits(node, passage)


def _hits(node: Node, passage: _Passage, end: _End = "both") -> _Hits:
    """The words that satisfy the node. Of an ordered NEAR, only those at the given end."""
    match node:
        case Term():
            return _term_hits(node, passage)
        case Or():
            return _union(_hits(part, passage, end) for part in node.parts)
        case Near():
            return _near_hits(node, passage, end)
        case Together():
            return _together_hits(node, passage)
    return {}


@lru_cache(maxsize=8192)
def _words(term: Term) -> tuple[_Word, ...]:
    words = []
    for word in term.words:
        token = bare(word).casefold()
        stem = re.split("[*?]", token)[0]
        wildcard = re.compile(wildcard_pattern(token)) if stem != token else None
        form = None
        if term.exact_case or word != token:
            any_sign = "" if word[0] in SIGNS else f"[{SIGNS}]?"
            any_plus = "" if word.endswith("+") else r"\+*"
            form = re.compile(any_sign + wildcard_pattern(word) + any_plus, 0 if term.exact_case else re.IGNORECASE)
        words.append(_Word(stem, wildcard, form))
    return tuple(words)


def _may_hold(term: Term, passage: _Passage) -> bool:
    """A quick test, which needs no positions. It is the whole answer for one word in any spelling."""
    if not passage.text or (term.in_title and not passage.is_title):
        return False
    return all(any(passage.spellings(word)) for word in _words(term))


def _has_term(term: Term, passage: _Passage) -> bool:
    first, *others = _words(term)
    return bool(_term_hits(term, passage)) if others or first.form else _may_hold(term, passage)


def _term_hits(term: Term, passage: _Passage) -> _Hits:
    if not _may_hold(term, passage):
        return {}
    starts = reduce(and_, (passage.positions(word) >> place for place, word in enumerate(_words(term))))
    return {len(term.words): starts} if starts else {}


def _near_hits(near: Near, passage: _Passage, end: _End) -> _Hits:
    left = _hits(near.left, passage, "last" if near.ordered else "both")
    right = _hits(near.right, passage, "first" if near.ordered else "both") if left else {}
    if not right:
        return {}
    earlier, later = _neighbours(left, right, near.distance)
    if not near.ordered:
        return _union([earlier, later, *_neighbours(right, left, near.distance)])
    return _union({"first": [earlier], "last": [later], "both": [earlier, later]}[end])


def _neighbours(earlier: _Hits, later: _Hits, distance: int) -> tuple[_Hits, _Hits]:
    """Those of each side that have a partner in the other, the earlier one ending at most `distance` words before."""
    good_ends = _and_before(reduce(or_, later.values()), distance)
    good_starts = _and_after(reduce(or_, (starts << length for length, starts in earlier.items())), distance)
    return (
        {length: starts & (good_ends >> length) for length, starts in earlier.items()},
        {length: starts & good_starts for length, starts in later.items()},
    )


def _together_hits(node: Together, passage: _Passage) -> _Hits:
    """Those in a window that holds every part, and has room for `distance` more words."""
    width = node.distance + sum(len(part.words) for part in node.parts)
    hits = [hit for part in node.parts for hit in _term_hits(part, passage).items()]
    if len(hits) < len(node.parts):
        return {}
    windows = reduce(and_, (_and_before(starts, width - length) for length, starts in hits))
    return _union({length: starts & _and_after(windows, width - length)} for length, starts in hits)


def _union(parts: Iterable[_Hits]) -> _Hits:
    joined: _Hits = {}
    for part in parts:
        for length, starts in part.items():
            if starts:
                joined[length] = joined.get(length, 0) | starts
    return joined


def _and_after(positions: int, distance: int) -> int:
    """With all that follow one of them within the distance. Each step doubles the reach."""
    reach = 0
    while reach < distance:
        step = min(reach + 1, distance - reach)
        positions |= positions << step
        reach += step
    return positions


def _and_before(positions: int, distance: int) -> int:
    return _and_after(positions, distance) >> distance


def _bits(places: list[int]) -> int:
    packed = bytearray(max(places, default=0) // 8 + 1)
    for place in places:
        packed[place >> 3] |= 1 << (place & 7)
    return int.from_bytes(packed, "little")


def _listed(positions: int) -> list[int]:
    return [one.start() for one in re.finditer("1", f"{positions:b}"[::-1])]
