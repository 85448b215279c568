"""Run a query on stored articles. The index narrows; where it cannot be exact, the matcher decides."""

import operator
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import lru_cache, reduce
from itertools import product
from typing import NamedTuple

import numpy as np
from django.db import transaction
from django.db.models.expressions import RawSQL
from numpy.typing import NDArray

from socialminer.corpus.db import chunks, id_array
from socialminer.corpus.models import Article, Author, Domain, Outlet
from socialminer.corpus.select import columns
from socialminer.corpus.select.columns import ColumnTable, Mask
from socialminer.corpus.select.index.limits import CHECK_SECONDS, TooSlow, check, checked, searching
from socialminer.corpus.select.index.storage import backend, stored_tokens, without_signed
from socialminer.corpus.select.request_cache import cached_per_request, request_cache
from socialminer.mining.query.matcher import Candidate, field_test, matches, needs_spelling
from socialminer.mining.query.tokens import bare, tokens_and_signed
from socialminer.mining.query.tree import (
    And,
    Field,
    Near,
    Node,
    Not,
    Or,
    Query,
    Term,
    all_of,
    any_of,
    children,
    negate,
    walk,
)

_COLUMNS = {"site": "outlet", "author": "author", "language": "language"}
_CANDIDATES_AT_ONCE = 200

Bound = Node | bool  # True is every article, and False is none.

# PostgreSQL tests each pair of a NEAR with a regular expression, which grows with the distance.
_MOST_PAIRS, _FURTHEST = 16, 30


def mask(domain_id: int, query: Query, table: ColumnTable) -> Mask:
    """The rows that match, in a table that has the `columns_read`."""
    upper, lower = bound(query.root, upper=True), bound(query.root, upper=False)
    with searching():
        certain = _indexed(domain_id, lower, table)
        return certain if upper == lower else certain | table.holding(np.fromiter(_decided(domain_id, query), np.int64))


def columns_read(query: Query) -> tuple[str, ...]:
    return tuple(_COLUMNS[part.name] for part in walk(query.root) if isinstance(part, Field))


def _indexed(domain_id: int, node: Bound, table: ColumnTable) -> Mask:
    """The index answers for words, and the columns for fields."""
    if isinstance(node, bool) or not len(table):
        return np.full(len(table), node is True)
    if isinstance(node, Field):
        check()
        column = _COLUMNS[node.name]
        if column == "language":
            return table.labelled(column, field_test(node))
        return table.among(column, _named(domain_id, node))
    if isinstance(node, Not):
        return ~_indexed(domain_id, node.part, table)
    if not _has_field(node):
        first, last = int(table.ids[0]), int(table.ids[-1])
        return table.holding(_found(domain_id, node, first, last, strictly=last - first > 2 * len(table)))
    merge, join = (all_of, operator.and_) if isinstance(node, And) else (any_of, operator.or_)
    parts = [part for part in children(node) if _has_field(part)]
    if worded := [part for part in children(node) if not _has_field(part)]:
        parts.append(merge(worded))
    return reduce(join, (_indexed(domain_id, part, table) for part in parts))


@cached_per_request
def _found(domain_id: int, node: Node, first_id: int, last_id: int, *, strictly: bool) -> NDArray[np.int64]:
    ids = backend().matching_ids(domain_id, node, strictly=strictly)
    return id_array(RawSQL(f"{ids.sql} AND {backend().ID} BETWEEN %s AND %s", [*ids.params, first_id, last_id]))


@cached_per_request
def _named(domain_id: int, field: Field) -> list[int]:
    """The matcher's own test picks the outlets or authors, so that the two cannot disagree."""
    model, column = (Outlet, "host") if field.name == "site" else (Author, "name")
    fits = field_test(field)
    names = model.objects.filter(domain=domain_id).values_list("pk", column)
    return [pk for pk, value in checked(names) if fits(value)]


class _Progress(NamedTuple):
    """How far the matcher has come with a query, at a revision of the domain."""

    revision: int = -1
    found: frozenset[int] = frozenset()
    undecided: Sequence[int] = ()
    decided: int = 0


class _Verdicts:
    def __init__(self) -> None:
        self.progress, self.lock = _Progress(), threading.Lock()


@lru_cache(maxsize=32)
def _verdicts(domain_id: int, created_at: datetime, query: Query) -> _Verdicts:
    return _Verdicts()


@cached_per_request
def _decided(domain_id: int, query: Query) -> frozenset[int]:
    """Verdicts are kept, so equal searches share the work, a stopped one goes on, and only changes are read again."""
    domain = Domain.objects.filter(pk=domain_id)
    verdicts = _verdicts(domain_id, domain.values_list("created_at", flat=True).get(), query)
    try:
        with _turn(verdicts.lock):
            revision = domain.values_list("revision", flat=True).get()
            known = verdicts.progress if verdicts.progress.revision <= revision else _Progress()
            return _decide(query, _caught_up(domain_id, query, known, revision), verdicts)
    except TooSlow as error:
        _, _, undecided, decided = verdicts.progress
        if not (decided and undecided):
            raise
        share = 100 * decided // (decided + len(undecided))
        raise TooSlow(error.seconds, f"Or search again, to go on from {share}%.") from None


@contextmanager
def _turn(lock: threading.Lock) -> Iterator[None]:
    while not lock.acquire(timeout=CHECK_SECONDS):
        check()
    try:
        yield
    finally:
        lock.release()


def _caught_up(domain_id: int, query: Query, known: _Progress, revision: int) -> _Progress:
    changed = Article.objects.filter(domain=domain_id, revision__gt=known.revision).values_list("pk", flat=True)
    if known.revision >= 0 and not changed.exists():
        return known
    with request_cache():  # Anew: what this request has read so far may be older than `revision`.
        table = columns.load(domain_id, frozenset(columns_read(query)))
        table = table.take(table.holding(id_array(changed))) if known.revision >= 0 else table
        upper, lower = (_indexed(domain_id, bound(query.root, upper=side), table) for side in (True, False))
    undecided = sorted({*known.undecided, *table.ids[upper & ~lower].tolist()})
    return _Progress(revision, known.found and known.found.difference(changed), undecided, known.decided)


def _decide(query: Query, progress: _Progress, verdicts: _Verdicts) -> frozenset[int]:
    found: set[int] = set()
    done = 0
    try:
        for ids in chunks(progress.undecided, _CANDIDATES_AT_ONCE):
            found |= {pk for pk, candidate in checked(_candidates(ids, query)) if matches(query, candidate)}
            done += len(ids)
    finally:
        reached = _Progress(
            progress.revision, progress.found | found, progress.undecided[done:], progress.decided + done
        )
        transaction.on_commit(lambda: setattr(verdicts, "progress", reached))
    return reached.found


def _candidates(ids: list[int], query: Query) -> Iterator[tuple[int, Candidate]]:
    """Tokenizing is most of the matcher's work, so the index's tokens are taken wherever they tell enough."""
    as_written = needs_spelling(query)
    texts = ("title", "body__text") if as_written else (stored_tokens("title"), stored_tokens("text"))
    rows = Article.objects.filter(pk__in=ids).values_list("pk", *texts, "outlet__host", "author__name", "language")
    for pk, *values in rows:
        title, text, host, author, language = (value or "" for value in values)
        if not as_written:
            title, text = without_signed(title), without_signed(text)
        yield pk, Candidate(title, text, host, author, language, tokenized=not as_written)


def _has_field(node: Node) -> bool:
    return any(isinstance(part, Field) for part in walk(node))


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
