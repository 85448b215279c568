"""A query reduced to what every search service understands: a few searches that each require some plain words."""

import re
from dataclasses import dataclass

from socialminer.mining.query.tree import And, Near, Node, Or, Query, Term, Together, children

Branch = tuple[str, ...]  # Words and phrases as typed, without quotation marks; all are required.

DEFAULT_LIMIT = 8
_MAX_BRANCH_TERMS = 4  # Services fail on long searches, and fewer terms only find more.


@dataclass(frozen=True)
class _Cover:
    branches: list[Branch]
    complete: bool


def branches(query: Query, limit: int = DEFAULT_LIMIT) -> list[Branch]:
    """Searches whose results together hold the query's matches (see `is_covered`). Empty if it requires no word.

    Required lists are multiplied out only up to `limit` searches. An alternative is never dropped, so a query that is
    itself a list of more than `limit` alternatives gets one search for each.
    """
    return _cover(query.root, limit).branches


def is_covered(query: Query) -> bool:
    """False where services can miss matches: a wildcard or a `site:` stands alone in an alternative."""
    return _cover(query.root, DEFAULT_LIMIT).complete


def _cover(node: Node, limit: int) -> _Cover:
    if isinstance(node, Term):
        return _term_cover(node)
    covers = [_cover(child, limit) for child in children(node)]
    if isinstance(node, Or):
        listed = [branch for cover in covers for branch in cover.branches]
        return _Cover(_without_narrower(listed), all(cover.complete for cover in covers))
    if isinstance(node, And | Near | Together):
        return _product(covers, limit)
    return _Cover([], complete=False)


def _term_cover(term: Term) -> _Cover:
    if not any("*" in word or "?" in word for word in term.words):
        return _Cover([(term.text,)], complete=True)
    if whole := tuple(word for word in term.text.split() if word.isalnum()):
        return _Cover([whole], complete=True)
    return _Cover([(re.split("[*?]", term.text)[0],)], complete=False)


def _product(covers: list[_Cover], limit: int) -> _Cover:
    usable = [cover for cover in covers if cover.complete] or [cover for cover in covers if cover.branches][:1]
    if not usable:
        return _Cover([], complete=False)
    # The first list is nearly always the subject, and the others its context: it is kept unless it is too long.
    usable.sort(key=lambda cover: max(len(cover.branches), limit))
    found = usable[0].branches
    for cover in usable[1:]:
        if len(found) * len(cover.branches) <= max(limit, len(found)):
            found = [tuple(dict.fromkeys(a + b))[:_MAX_BRANCH_TERMS] for a in found for b in cover.branches]
    return _Cover(_without_narrower(found), usable[0].complete)


def _without_narrower(listed: list[Branch]) -> list[Branch]:
    """Drop repeats, and searches that only add words to another."""
    by_words: dict[frozenset[str], Branch] = {}
    for branch in listed:
        by_words.setdefault(frozenset(map(str.casefold, branch)), branch)
    return [branch for words, branch in by_words.items() if not any(other < words for other in by_words)]
