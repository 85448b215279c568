"""The links that earn authority, on the article network and on the blogroll network."""

from django.db.models import Case, F, Q, QuerySet, When

from socialminer.corpus.models import Article, BlogrollLink, Domain, Link, Outlet, Standing


def joined_links(domain: Domain) -> QuerySet[Link]:
    return Link.objects.filter(domain=domain, kind=Link.Kind.CITES, target__isnull=False)


def citations(domain: Domain) -> QuerySet[Link]:
    """The links that count: between visible articles of different outlets or, with no outlet, different authors."""
    visible = joined_links(domain).filter(
        source__standing__lte=Standing.CONTEXT, target__standing__lte=Standing.CONTEXT
    )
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
