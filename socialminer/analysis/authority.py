"""Authority on the article network and on the blogroll network, and the links that earn it."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from django.db.models import Case, Count, F, Max, Q, QuerySet, When

from socialminer.corpus.bulk import chunks, update_rows
from socialminer.corpus.changes import changing
from socialminer.corpus.columns import refresh
from socialminer.corpus.keys import hashed
from socialminer.corpus.models import Article, BlogrollLink, Domain, Link, Outlet, Standing
from socialminer.jobs.leases import Assignment

Columns = Mapping[str, Mapping[int, float]]  # For each field, its values by row.
_ENDS = ("source", "target")


def citations(domain: Domain) -> QuerySet[Link]:
    """The links that count: between visible articles of different outlets or, with no outlet, different authors."""
    links = Link.objects.filter(domain=domain, kind=Link.Kind.CITES, target__isnull=False)
    visible = links.filter(source__standing__lte=Standing.CONTEXT, target__standing__lte=Standing.CONTEXT)
    same_outlet = Q(source__outlet=F("target__outlet"))
    same_author = Q(source__outlet=None, target__outlet=None, source__author=F("target__author"))
    own = Q(source=F("target")) | same_outlet | same_author
    return visible.alias(own=Case(When(own, then=True), default=False)).filter(own=False)


def listings(domain: Domain) -> QuerySet[BlogrollLink]:
    links = BlogrollLink.objects.filter(domain=domain, source__hidden=False, target__hidden=False)
    return links.exclude(source=F("target"))


def citing(article: Article) -> QuerySet[Article]:
    """Exactly the articles that `cited_by` counts."""
    return Article.objects.filter(pk__in=citations(article.domain).filter(target=article).values("source"))


def listing(outlet: Outlet) -> QuerySet[Outlet]:
    """Exactly the outlets that `listed_by` counts."""
    return Outlet.objects.filter(pk__in=listings(outlet.domain).filter(target=outlet).values("source"))


def rank_domain(assignment: Assignment) -> dict[str, Any]:
    """Most changes touch no link, and then nothing is ranked again."""
    domain = Domain.objects.get(pk=assignment.domain_id)
    before, outlet_edges = assignment.job.result or {}, sorted(listings(domain).values_list("source", "target"))
    joined = Link.objects.filter(domain=domain, kind=Link.Kind.CITES, target__isnull=False)
    network = hashed(repr((domain.authority_method, outlet_edges, joined.aggregate(Count("pk"), Max("pk")))))
    changed = domain.articles.filter(revision__gt=before.get("revision", 0)).values("pk")
    if network != before.get("network") or any(joined.filter(**{f"{end}__in": changed}).exists() for end in _ENDS):
        _rank(assignment, domain, outlet_edges)
    return {"revision": domain.revision, "network": network}


def _rank(assignment: Assignment, domain: Domain, outlet_edges: list) -> None:
    cited = set(citations(domain).values_list("source", "target", "target__outlet"))
    article_edges = [(source, target) for source, target, _ in cited]
    articles: Columns = {
        "link_authority": _scores(article_edges, domain.authority_method),
        "cited_by": Counter(target for _, target in article_edges),
    }
    outlets: Columns = {
        "authority": _scores(outlet_edges, domain.authority_method),
        "listed_by": Counter(target for _, target in outlet_edges),
        "cited_by": Counter(outlet for _, _, outlet in cited if outlet),
    }
    _store(assignment, domain, domain.articles.filter(cited_by__gt=0), articles)
    _store(assignment, domain, domain.outlets.filter(Q(cited_by__gt=0) | Q(listed_by__gt=0)), outlets)


def _scores(edges: list, method: str) -> dict[int, float]:
    if not edges:
        return {}
    from socialminer.mining.authority import authority

    return authority(edges, method)


def _store(assignment: Assignment, domain: Domain, scored: QuerySet, columns: Columns) -> None:
    """`scored` holds the rows that had a score until now. Only those that differ are written."""
    before = {pk: tuple(values) for pk, *values in scored.values_list("pk", *columns)}
    ids = {*before, *(pk for column in columns.values() for pk in column)}
    after = {pk: tuple(column.get(pk, 0) for column in columns.values()) for pk in sorted(ids)}
    for rows in chunks((*values, pk) for pk, values in after.items() if values != before.get(pk)):
        with assignment.publishing(), changing(domain):
            update_rows(scored.model, list(columns), rows)
            if scored.model is Article:
                refresh(domain.pk, (row[-1] for row in rows), "link_authority")
