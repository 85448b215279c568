"""Run a query on stored articles. The index narrows; where it cannot be exact, the matcher decides."""

import operator
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache, reduce

from django.db import transaction
from django.db.models import Q, QuerySet

from socialminer.corpus.models import Article, Author, Domain, Outlet
from socialminer.corpus.sql import id_list
from socialminer.mining.query.matcher import Candidate, field_test, matches
from socialminer.mining.query.tree import And, Field, Node, Not, Query, all_of, any_of, children, walk

from .bounds import Bound, bound
from .storage import backend

_CANDIDATE_COLUMNS = ("title", "body__text", "outlet__host", "author__name", "language")


def narrow(articles: QuerySet[Article], domain_id: int, query: Query) -> QuerySet[Article]:
    """Those of the domain's `articles` that match."""
    return articles.filter(condition(domain_id, query))


def condition(domain_id: int, query: Query) -> Q:
    upper, lower = bound(query.root, upper=True), bound(query.root, upper=False)
    certain = _indexed(domain_id, lower)
    if upper == lower:
        return certain
    return certain | Q(pk__in=id_list(_decided(domain_id, query, _indexed(domain_id, upper) & ~certain)))


@dataclass
class _Verdicts:
    known: tuple[int, frozenset[int]] = (-1, frozenset())  # A revision of the domain, and the ids that matched at it.


@lru_cache(maxsize=32)
def _verdicts(domain_id: int, created_at: datetime, query: Query) -> _Verdicts:
    return _Verdicts()


def _decided(domain_id: int, query: Query, undecided: Q) -> frozenset[int]:
    """One page counts the same query many ways, so verdicts are kept, and only changed articles are read again."""
    created_at, revision = Domain.objects.values_list("created_at", "revision").get(pk=domain_id)
    verdicts = _verdicts(domain_id, created_at, query)
    seen, found = verdicts.known if verdicts.known[0] <= revision else _Verdicts().known
    changed = Article.objects.filter(domain=domain_id, revision__gt=seen)
    if seen < 0 or changed.exists():
        if found:
            found -= set(changed.values_list("pk", flat=True))
        rows = changed.filter(undecided).values_list("pk", *_CANDIDATE_COLUMNS).iterator()
        found |= {pk for pk, *values in rows if matches(query, Candidate(*(value or "" for value in values)))}
        transaction.on_commit(lambda: setattr(verdicts, "known", (revision, found)))
    return found


def _indexed(domain_id: int, node: Bound) -> Q:
    if isinstance(node, bool):
        return ~Q(pk__in=[]) if node else Q(pk__in=[])
    if isinstance(node, Field):
        return _field(domain_id, node)
    if isinstance(node, Not):
        return ~_indexed(domain_id, node.part)
    if not _has_field(node):
        return Q(pk__in=backend().matching_ids(domain_id, node))
    merge, join = (all_of, operator.and_) if isinstance(node, And) else (any_of, operator.or_)
    parts = [part for part in children(node) if _has_field(part)]
    if worded := [part for part in children(node) if not _has_field(part)]:
        parts.append(merge(worded))
    return reduce(join, (_indexed(domain_id, part) for part in parts))


def _field(domain_id: int, field: Field) -> Q:
    """The matcher's own test picks the outlets, authors or languages, so that the two cannot disagree."""
    fits = field_test(field)
    if field.name == "language":
        codes = Article.objects.filter(domain=domain_id).values_list("language", flat=True).distinct()
        return Q(language__in=list(filter(fits, codes)))
    relation, model, column = ("outlet", Outlet, "host") if field.name == "site" else ("author", Author, "name")
    rows = model.objects.filter(domain=domain_id).values_list("pk", column)
    chosen = id_list(pk for pk, value in rows.iterator() if fits(value))
    return Q(**{f"{relation}__isnull": False, f"{relation}__in": chosen})


def _has_field(node: Node) -> bool:
    return any(isinstance(part, Field) for part in walk(node))
