"""Domains and their articles."""

from typing import Any

from django.http import HttpRequest
from ninja import Query, Router, Status

from socialminer.corpus.access import domains_of
from socialminer.corpus.domains import create_domain
from socialminer.corpus.ingest import pushing
from socialminer.corpus.select import export
from socialminer.corpus.select.paging import page_of
from socialminer.jobs.progress import progress_of
from socialminer.jobs.worker import plan
from socialminer.sources.files.options import FIELDS, ReadOptions
from socialminer.web.activity import log_as
from socialminer.web.api import shapes
from socialminer.web.api.access import domain_of, team_to_change, token_of
from socialminer.web.api.lists import FILTERS, Page, Paging, next_address, paged, selection_of
from socialminer.wording import counted

router = Router(tags=["Domains and articles"])

_ROWS = {"type": "array", "items": {"type": "object", "properties": {name: {} for name in FIELDS}}}
_EXAMPLE = [{"title": "Bikes recalled", "url": "https://news.example/recall", "published": "2024-01-31T08:15:00Z"}]
_BODY = {"requestBody": {"required": True, "content": {"application/json": {"schema": _ROWS, "example": _EXAMPLE}}}}


@router.get("/domains", response=Page[shapes.Domain])
def domains(request: HttpRequest, paging: Query[Paging]) -> Any:
    """The domains of the token's team."""
    membership = token_of(request).membership
    return paged(request, paging, domains_of(membership.user).filter(team=membership.team))


@router.post("/domains", response={201: shapes.Domain}, url_name="domains")
def add_domain(request: HttpRequest, new: shapes.NewDomain) -> Any:
    """An empty domain, to push articles to. It collects nothing until sources are added on its pages."""
    team, user = team_to_change(request), token_of(request).membership.user
    domain = create_domain(team, new.name, query=new.query, by=user, time_zone=new.time_zone)
    log_as(request, "Created the domain through the API", domain)
    return Status(201, domain)


@router.get("/domains/{slug}", response=shapes.Domain)
def domain(request: HttpRequest, slug: str) -> Any:
    return domain_of(request, slug)


@router.get("/domains/{slug}/status", response=shapes.Status)
def status(request: HttpRequest, slug: str) -> Any:
    """How far the domain's analysis has come."""
    return progress_of(domain_of(request, slug).pk)


@router.get("/domains/{slug}/articles", response=Page[shapes.Article], openapi_extra=FILTERS)
def articles(
    request: HttpRequest,
    slug: str,
    order: str = Query("newest", description="newest, oldest, authority or engagement."),
    after: int | None = Query(None, ge=0, lt=2**63, description="Set by `next`."),
    limit: int = Query(100, ge=1, le=1000),
) -> Any:
    """Search the mentions."""
    selection = selection_of(request, slug, ("order", "after", "limit"))
    page = page_of(selection, order, after, limit)
    return {
        "count": selection.count(),
        "next": next_address(request, after=page.next_after) if page.next_after else None,
        "items": list(export.rows_of(selection, [article.pk for article in page.articles])),
    }


@router.post("/domains/{slug}/articles", response=shapes.Account, openapi_extra=_BODY, url_name="articles")
def push_articles(
    request: HttpRequest,
    slug: str,
    source: str = Query("API", pattern=r"^[^\x00-\x1f]{1,100}$", description="The name under which they arrive."),
    filtered: bool = Query(False, description="Count only those that match the domain's query."),
    zone: str = Query("", description="For times that state none. The domain’s zone by default."),
    date_order: str = Query("", description="For dates such as 03/04/2024: dmy or mdy."),
) -> Any:
    """Add up to 5,000 articles with the plain columns. Sending one again adds nothing."""
    domain, options = domain_of(request, slug, to_change=True), ReadOptions(zone, date_order)
    batch = pushing.push(domain, request.read(pushing.MOST_BYTES + 1), source, options, filtered=filtered)
    plan()  # So that the status is busy from now on.
    log_as(request, f"Pushed {counted(batch.read, 'row')} through the API, of which {batch.added:,} were new")
    return batch


@router.get("/domains/{slug}/volume", response=Page[shapes.Day], openapi_extra=FILTERS)
def volume(request: HttpRequest, slug: str, paging: Query[Paging]) -> Any:
    """Mentions by day, oldest first. Days with none, and undated articles, are left out."""
    counts = selection_of(request, slug).daily_counts()
    return paged(request, paging, [{"day": day, "articles": count} for day, count in counts.items()])
