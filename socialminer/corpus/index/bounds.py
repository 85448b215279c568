"""Bracket a query between two that the index answers exactly: one that finds too much, and one too little."""

from dataclasses import replace
from itertools import product

from socialminer.mining.query.tokens import bare, tokens_and_signed
from socialminer.mining.query.tree import And, Field, Near, Node, Not, Or, Term, all_of, any_of, children, negate

Bound = Node | bool  # True is every article, and False is none.

# PostgreSQL tests each pair of a NEAR with a regular expression, which grows with the distance.
_MOST_PAIRS, _FURTHEST = 16, 30


def bound(node: Node, *, upper: bool) -> Bound:
    """Only the articles between the two bounds need the matcher. For most queries the bounds are equal."""
    if isinstance(node, Field):
        return node
    if isinstance(node, Term):
        return _term_bound(node, upper)
    if isinstance(node, Not):
        opposite = bound(node.part, upper=not upper)
        return not opposite if isinstance(opposite, bool) else negate(opposite)
    if isinstance(node, Near) and (pairs := _plain_pairs(node)):
        # The index knows no order, lets two sides overlap, and takes a word's signed form for one more word.
        exact = [pair for pair in pairs if not node.ordered and _are_distinct(pair)]
        near = [Near(left, right, node.distance) for left, right in (pairs if upper else exact)]
        return any_of(near) if near else False
    if not upper and not isinstance(node, And | Or):
        return False
    parts = [bound(child, upper=upper) for child in children(node)]
    nodes = [part for part in parts if not isinstance(part, bool)]
    decisive = isinstance(node, Or)  # One true part settles an OR, and one false part an AND.
    if any(part is decisive for part in parts):
        return decisive
    if not nodes:
        return not decisive
    return any_of(nodes) if decisive else all_of(nodes)


def _plain_pairs(near: Near) -> list[tuple[Term, Term]]:
    """Each term of one side with each of the other. None if the index cannot tell how far apart they stand."""
    sides = [side.parts if isinstance(side, Or) else (side,) for side in (near.left, near.right)]
    lefts, rights = ([part for part in side if isinstance(part, Term) and _is_plain(part)] for side in sides)
    if near.distance > _FURTHEST or not len(lefts) * len(rights) == len(sides[0]) * len(sides[1]) <= _MOST_PAIRS:
        return []
    return list(product(lefts, rights))


def _is_plain(term: Term) -> bool:
    return not term.exact_case and all(word == bare(word).casefold() and "?" not in word for word in term.words)


def _are_distinct(pair: tuple[Term, Term]) -> bool:
    left, right = (set(term.words) for term in pair)
    return left.isdisjoint(right) and not any("*" in word for word in left | right)


def _term_bound(term: Term, upper: bool) -> Bound:
    if _is_plain(term):
        return term
    plain = tuple(bare(word).casefold() for word in term.words)
    signed = [
        replace(term, words=(form,), exact_case=False)
        for word in term.words
        if "*" not in word and "?" not in word
        for form in sorted(tokens_and_signed(word)[1])
    ]
    if not term.exact_case and len(plain) == len(signed) == 1:
        return signed[0]
    if not upper:
        return False
    prefixes = tuple(word.partition("?")[0] + "*" if "?" in word else word for word in plain)
    return all_of([replace(term, words=prefixes, exact_case=False), *signed])
