"""Run a query on stored articles. The index narrows; where it cannot be exact, the matcher decides."""

import operator
from functools import reduce
from typing import Any, TypeVar

from django.db.models import Model, Q, QuerySet

from socialminer.corpus.sql import id_list
from socialminer.mining.query.matcher import Candidate, field_test, matches
from socialminer.mining.query.tree import And, Field, Not, Or, Query, all_of, any_of, walk

from .bounds import Bound, bound
from .storage import backend

ArticleT = TypeVar("ArticleT", bound=Model)

_CANDIDATE_COLUMNS = ("title", "body__text", "outlet__host", "author__name", "language")


def narrow(articles: QuerySet[ArticleT], domain_id: int, query: Query) -> QuerySet[ArticleT]:
    """Those of the domain's `articles` that match. Apply other filters first: the matcher then reads less."""
    conditions = _Conditions(articles.model, domain_id)
    upper, lower = bound(query.root, upper=True), bound(query.root, upper=False)
    certain = conditions.of(lower)
    if upper == lower:
        return articles.filter(certain)
    undecided = articles.filter(conditions.of(upper)).exclude(certain).order_by()
    rows = undecided.values_list("pk", *_CANDIDATE_COLUMNS).iterator()
    found = [pk for pk, *values in rows if matches(query, Candidate(*(value or "" for value in values)))]
    return articles.filter(certain | Q(pk__in=id_list(found)))


class _Conditions:
    def __init__(self, model: Any, domain_id: int) -> None:
        self.model, self.domain_id = model, domain_id

    def of(self, node: Bound) -> Q:
        if isinstance(node, bool):
            return ~Q(pk__in=[]) if node else Q(pk__in=[])
        if isinstance(node, Field):
            return self.field(node)
        if isinstance(node, Not):
            return ~self.of(node.part)
        worded = [part for part in getattr(node, "parts", ()) if not _has_field(part)]
        if not _has_field(node):
            return Q(pk__in=backend().matching_ids(self.domain_id, node))
        assert isinstance(node, And | Or)
        merge, join = (all_of, operator.and_) if isinstance(node, And) else (any_of, operator.or_)
        parts = [part for part in node.parts if _has_field(part)] + ([merge(worded)] if worded else [])
        return reduce(join, map(self.of, parts))

    def field(self, field: Field) -> Q:
        """The matcher's own test picks the outlets, authors or languages, so that the two cannot disagree."""
        fits = field_test(field)
        if field.name == "language":
            codes = self.model.objects.filter(domain_id=self.domain_id).order_by().values_list("language", flat=True)
            return Q(language__in=[code for code in codes.distinct() if fits(code)])
        relation, column = ("outlet", "host") if field.name == "site" else ("author", "name")
        related = self.model._meta.get_field(relation).related_model
        rows = related.objects.filter(domain_id=self.domain_id).values_list("pk", column)
        chosen = id_list(pk for pk, value in rows.iterator() if fits(value))
        return Q(**{f"{relation}__isnull": False, f"{relation}__in": chosen})


def _has_field(node: Any) -> bool:
    return any(isinstance(part, Field) for part in walk(node))
