"""Bracket a query between two that the index answers exactly: one that finds too much, and one too little."""

from dataclasses import replace

from socialminer.mining.query.tokens import bare, tokens_and_signed
from socialminer.mining.query.tree import And, Field, Node, Not, Or, Term, all_of, any_of, children, negate

Bound = Node | bool  # True is every article, and False is none.


def bound(node: Node, *, upper: bool) -> Bound:
    """Only the articles between the two bounds need the matcher. For most queries the bounds are equal."""
    if isinstance(node, Field):
        return node
    if isinstance(node, Term):
        return _term_bound(node, upper)
    if isinstance(node, Not):
        opposite = bound(node.part, upper=not upper)
        return not opposite if isinstance(opposite, bool) else negate(opposite)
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


def _term_bound(term: Term, upper: bool) -> Bound:
    plain = tuple(bare(word).casefold() for word in term.words)
    signed = [
        replace(term, words=(form,), exact_case=False)
        for word in term.words
        if "*" not in word and "?" not in word
        for form in sorted(tokens_and_signed(word)[1])
    ]
    if not term.exact_case and not any("?" in word for word in plain):
        if plain == term.words:
            return term
        if len(plain) == len(signed) == 1:
            return signed[0]
    if not upper:
        return False
    prefixes = tuple(word.partition("?")[0] + "*" if "?" in word else word for word in plain)
    return all_of([replace(term, words=prefixes, exact_case=False), *signed])
