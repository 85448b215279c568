"""The definition of search: whether one article matches a query, and by which words. The index must agree with it."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

from .tokens import SIGNS, bare, forms, offsets, tokens
from .tree import And, Field, Near, Node, Not, Or, Query, Term, Together, exclusions

Span = tuple[int, int]  # Start and end, the end excluded.
_End = Literal["first", "last", "both"]


class _Passage:
    """A title or a text, tokenized only as far as a query needs."""

    def __init__(self, text: str, is_title: bool) -> None:
        self.text, self.is_title = text, is_title

    @cached_property
    def tokens(self) -> list[str]:
        return tokens(self.text)

    @cached_property
    def vocabulary(self) -> set[str]:
        return set(self.tokens)

    @cached_property
    def forms(self) -> list[str]:
        return forms(self.text)


@dataclass(frozen=True)
class Candidate:
    """What a query can see of an article. Reuse one for several queries: it is tokenized once."""

    title: str = ""
    text: str = ""
    host: str = ""
    author: str = ""
    language: str = ""

    @cached_property
    def passages(self) -> tuple[_Passage, _Passage]:
        return _Passage(self.title, is_title=True), _Passage(self.text, is_title=False)


def matches(query: Query, candidate: Candidate) -> bool:
    return _holds(query.root, candidate)


def is_excluded(query: Query, candidate: Candidate) -> bool:
    """For an article known only in part, which may match by the rest but cannot shake off an exclusion."""
    excluded = exclusions(query)
    return excluded is not None and matches(excluded, candidate)


def spans(query: Query, text: str, *, is_title: bool = False) -> list[Span]:
    """The stretches of `text` that count for the query, as character offsets, in order and not overlapping."""
    passage = _Passage(text, is_title)
    hits = sorted(_wanted_hits(query.root, passage, wanted=True))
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


def _holds(node: Node, candidate: Candidate) -> bool:
    match node:
        case And():
            return all(_holds(part, candidate) for part in node.parts)
        case Or():
            return any(_holds(part, candidate) for part in node.parts)
        case Not():
            return not _holds(node.part, candidate)
        case Field():
            return field_test(node)(getattr(candidate, "host" if node.name == "site" else node.name))
    return any(_hits(node, passage) for passage in candidate.passages)


def _wanted_hits(node: Node, passage: _Passage, wanted: bool) -> Iterator[Span]:
    if isinstance(node, And | Or):
        for part in node.parts:
            yield from _wanted_hits(part, passage, wanted)
    elif isinstance(node, Not):
        yield from _wanted_hits(node.part, passage, not wanted)
    elif wanted:
        yield from _hits(node, passage)


def _hits(node: Node, passage: _Passage, end: _End = "both") -> list[Span]:
    """Token spans of the words that satisfy the node. Of an ordered NEAR, only those at the given end."""
    match node:
        case Term():
            return _term_hits(node, passage)
        case Or():
            return list({hit for part in node.parts for hit in _hits(part, passage, end)})
        case Near():
            return _near_hits(node, passage, end)
        case Together():
            return _together_hits(node, passage)
    return []


@dataclass(frozen=True)
class _Word:
    token: str
    wildcard: re.Pattern[str] | None
    form: re.Pattern[str] | None  # Set where case, a sign or a plus matters.

    def fits(self, passage: _Passage, position: int) -> bool:
        token = passage.tokens[position]
        if not (self.wildcard.fullmatch(token) if self.wildcard else token == self.token):
            return False
        if self.form is None:
            return True
        form = passage.forms[position]
        return bool(self.form.fullmatch(form.casefold() if self.form.flags & re.IGNORECASE else form))


def wildcard_pattern(word: str) -> str:
    """A regular expression for one word, which both Python and PostgreSQL read."""
    return re.escape(word).replace(r"\*", "[^ ]*").replace(r"\?", "[^ ]")


@lru_cache(maxsize=8192)
def _words(term: Term) -> tuple[_Word, ...]:
    words = []
    for word in term.words:
        token = bare(word).casefold()
        wildcard = re.compile(wildcard_pattern(token)) if "*" in token or "?" in token else None
        form = None
        if term.exact_case or word != token:
            any_sign = "" if word[0] in SIGNS else f"[{SIGNS}]?"
            any_plus = "" if word.endswith("+") else r"\+*"
            form = re.compile(any_sign + wildcard_pattern(word) + any_plus, 0 if term.exact_case else re.IGNORECASE)
        words.append(_Word(token, wildcard, form))
    return tuple(words)


def _term_hits(term: Term, passage: _Passage) -> list[Span]:
    if not passage.text or (term.in_title and not passage.is_title):
        return []
    words = _words(term)
    if not all(word.wildcard or word.token in passage.vocabulary for word in words):
        return []
    first = words[0]
    openers = set(filter(first.wildcard.fullmatch, passage.vocabulary)) if first.wildcard else {first.token}
    last_start = len(passage.tokens) - len(words)
    starts = [at for at, token in enumerate(passage.tokens) if token in openers and at <= last_start] if openers else []
    return [
        (start, start + len(words))
        for start in starts
        if all(word.fits(passage, at) for at, word in enumerate(words, start))
    ]


def _near_hits(near: Near, passage: _Passage, end: _End) -> list[Span]:
    left = _hits(near.left, passage, "last" if near.ordered else "both")
    right = _hits(near.right, passage, "first" if near.ordered else "both") if left else []
    if not right:
        return []
    earlier, later = _neighbours(left, right, near.distance)
    if not near.ordered:
        return list(earlier.union(later, *_neighbours(right, left, near.distance)))
    return list({"first": earlier, "last": later, "both": earlier | later}[end])


def _neighbours(earlier: list[Span], later: list[Span], distance: int) -> tuple[set[Span], set[Span]]:
    """Those of each list that have a partner in the other, the earlier one ending at most `distance` words before."""
    starts, ends = sorted(start for start, _ in later), sorted(end for _, end in earlier)

    def any_between(places: list[int], low: int, high: int) -> bool:
        index = bisect_left(places, low)
        return index < len(places) and places[index] <= high

    return (
        {hit for hit in earlier if any_between(starts, hit[1], hit[1] + distance)},
        {hit for hit in later if any_between(ends, hit[0] - distance, hit[0])},
    )


def _together_hits(node: Together, passage: _Passage) -> list[Span]:
    width = node.distance + sum(len(part.words) for part in node.parts)
    hits = sorted((hit, index) for index, part in enumerate(node.parts) for hit in _term_hits(part, passage))
    latest: dict[int, Span] = {}
    found: set[Span] = set()
    for hit, index in hits:
        latest[index] = hit
        if len(latest) == len(node.parts) and hit[1] - min(latest.values())[0] <= width:
            found.update(latest.values())
    return list(found)
