"""Run a query on stored articles. The index narrows; where it cannot be exact, the matcher decides."""

import operator
from abc import ABC, abstractmethod
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache, reduce
from typing import Generic, TypeVar

import numpy as np
from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL
from numpy.typing import NDArray

from socialminer.corpus.columns import Mask, Table
from socialminer.corpus.models import Article, Author, Domain, Outlet
from socialminer.corpus.remembering import remembered
from socialminer.corpus.sql import id_array, id_list
from socialminer.mining.query.matcher import Candidate, field_test, matches
from socialminer.mining.query.tree import And, Field, Node, Not, Query, all_of, any_of, children, walk

from .bounds import Bound, bound
from .storage import backend

T = TypeVar("T", Q, Mask)

_COLUMNS = {"site": "outlet", "author": "author", "language": "language"}
_CANDIDATE_COLUMNS = ("title", "body__text", "outlet__host", "author__name", "language")


def narrow(articles: QuerySet[Article], domain_id: int, query: Query) -> QuerySet[Article]:
    """Those of the domain's `articles` that match."""
    return articles.filter(condition(domain_id, query))


def condition(domain_id: int, query: Query) -> Q:
    return _Conditions(domain_id).of(query)


def mask(domain_id: int, query: Query, table: Table) -> Mask:
    """The rows that match, in a table that has the `columns_read`."""
    return _Masks(domain_id, table).of(query)


def columns_read(query: Query) -> tuple[str, ...]:
    return tuple(_COLUMNS[part.name] for part in walk(query.root) if isinstance(part, Field))


class _Reading(ABC, Generic[T]):
    """How a query comes apart into what the index, the fields and the matcher each answer."""

    def __init__(self, domain_id: int) -> None:
        self.domain_id = domain_id

    def of(self, query: Query) -> T:
        upper, lower = bound(query.root, upper=True), bound(query.root, upper=False)
        certain = self.indexed(lower)
        return certain if upper == lower else certain | self._listed(_decided(self.domain_id, query))

    def indexed(self, node: Bound) -> T:
        if isinstance(node, bool):
            return ~self._listed(frozenset()) if node else self._listed(frozenset())
        if isinstance(node, Field):
            return self._field(node)
        if isinstance(node, Not):
            return ~self.indexed(node.part)
        if not _has_field(node):
            return self._words(node)
        merge, join = (all_of, operator.and_) if isinstance(node, And) else (any_of, operator.or_)
        parts = [part for part in children(node) if _has_field(part)]
        if worded := [part for part in children(node) if not _has_field(part)]:
            parts.append(merge(worded))
        return reduce(join, map(self.indexed, parts))

    @abstractmethod
    def _listed(self, ids: frozenset[int]) -> T: ...

    @abstractmethod
    def _words(self, node: Node) -> T: ...

    @abstractmethod
    def _field(self, field: Field) -> T: ...


class _Conditions(_Reading[Q]):
    def _listed(self, ids: frozenset[int]) -> Q:
        return Q(pk__in=id_list(ids) if ids else [])

    def _words(self, node: Node) -> Q:
        return Q(pk__in=backend().matching_ids(self.domain_id, node))

    def _field(self, field: Field) -> Q:
        column = _COLUMNS[field.name]
        if column == "language":
            codes = Article.objects.filter(domain=self.domain_id).values_list("language", flat=True).distinct()
            return Q(language__in=list(filter(field_test(field), codes)))
        return Q(**{f"{column}__isnull": False, f"{column}__in": id_list(_named(self.domain_id, field))})


class _Masks(_Reading[Mask]):
    def __init__(self, domain_id: int, table: Table) -> None:
        super().__init__(domain_id)
        self.table = table

    def _listed(self, ids: frozenset[int]) -> Mask:
        return self.table.holding(np.fromiter(ids, np.int64))

    def _words(self, node: Node) -> Mask:
        ids = self.table.ids
        if not len(ids):
            return np.zeros(0, bool)
        first, last = int(ids[0]), int(ids[-1])
        return self.table.holding(_found(self.domain_id, node, first, last, strictly=last - first > 2 * len(ids)))

    def _field(self, field: Field) -> Mask:
        column = _COLUMNS[field.name]
        if column == "language":
            return self.table.labelled(column, field_test(field))
        return self.table.among(column, _named(self.domain_id, field))


@remembered
def _found(domain_id: int, node: Node, first_id: int, last_id: int, *, strictly: bool) -> NDArray[np.int64]:
    ids = backend().matching_ids(domain_id, node, strictly=strictly)
    return id_array(RawSQL(f"{ids.sql} AND {backend().ID} BETWEEN %s AND %s", [*ids.params, first_id, last_id]))


@remembered
def _named(domain_id: int, field: Field) -> list[int]:
    """The matcher's own test picks the outlets or authors, so that the two cannot disagree."""
    model, column = (Outlet, "host") if field.name == "site" else (Author, "name")
    fits = field_test(field)
    return [pk for pk, value in model.objects.filter(domain=domain_id).values_list("pk", column) if fits(value)]


@dataclass
class _Verdicts:
    known: tuple[int, frozenset[int]] = (-1, frozenset())  # A revision of the domain, and the ids that matched at it.


@lru_cache(maxsize=32)
def _verdicts(domain_id: int, created_at: datetime, query: Query) -> _Verdicts:
    return _Verdicts()


@remembered
def _decided(domain_id: int, query: Query) -> frozenset[int]:
    """One page counts the same query many ways, so verdicts are kept, and only changed articles are read again."""
    created_at, revision = Domain.objects.values_list("created_at", "revision").get(pk=domain_id)
    verdicts = _verdicts(domain_id, created_at, query)
    seen, found = verdicts.known if verdicts.known[0] <= revision else _Verdicts().known
    changed = Article.objects.filter(domain=domain_id, revision__gt=seen)
    if seen < 0 or changed.exists():
        if found:
            found -= set(changed.values_list("pk", flat=True))
        upper, lower = (_Conditions(domain_id).indexed(bound(query.root, upper=side)) for side in (True, False))
        rows = changed.filter(upper & ~lower).values_list("pk", *_CANDIDATE_COLUMNS).iterator()
        found |= {pk for pk, *values in rows if matches(query, Candidate(*(value or "" for value in values)))}
        transaction.on_commit(lambda: setattr(verdicts, "known", (revision, found)))
    return found


def _has_field(node: Node) -> bool:
    return any(isinstance(part, Field) for part in walk(node))
