"""The page, its side panels and its export."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render

from socialminer.analysis.terms import rising_terms
from socialminer.analysis.tone.tallies import leading_brand, tally
from socialminer.corpus.annotations.marks import marks_of
from socialminer.corpus.brands import brands_of
from socialminer.corpus.models import Article, Domain, Tone
from socialminer.corpus.select import export, facets
from socialminer.corpus.select.facets import Part
from socialminer.corpus.select.index import SearchStopped
from socialminer.corpus.select.paging import ORDERS, page_of
from socialminer.corpus.select.selection import UNKNOWN, Selection
from socialminer.errors import UserError
from socialminer.mining.query.parser import QueryError, parse
from socialminer.web.downloads import csv_response
from socialminer.web.forms import is_htmx
from socialminer.web.marking import mark_matches, marking_query
from socialminer.web.routing import domain_page, user_of
from socialminer.web.views.explore.chips import chips_of
from socialminer.web.volume import draw_volume

PANEL_ROWS = 8
LONG_PANEL_ROWS = 200


@dataclass(frozen=True)
class FacetPanel:
    key: str
    title: str
    parts: list[Part]
    has_more: bool = False


def explore(request: HttpRequest, domain: Domain) -> HttpResponse:
    selection = Selection.from_params(domain, request.GET)
    context: dict[str, Any] = {
        "selection": selection,
        "kept": selection.without("query").params(),
        "chips": chips_of(selection, user_of(request)),
        "brands": [brand for brand in brands_of(domain) if brand.is_named],
        "searches": domain.saved_searches.order_by("name"),
    }
    try:
        context["query"] = parse(selection.query) if selection.query else None
        context |= _listed(request, selection)
        if is_htmx(request) and "after" in request.GET:
            return render(request, "explore/rows.html", context)
        context |= _summary(request, selection)
    except (QueryError, SearchStopped) as error:
        if is_htmx(request):
            raise
        context["error"] = error
    return render(request, "explore/explore.html", context)


def panels(request: HttpRequest, domain: Domain) -> HttpResponse:
    """Loaded after the list, which is what the reader is waiting for. `all` names one panel to show at length."""
    selection, only = Selection.from_params(domain, request.GET), request.GET.get("all")
    limit = LONG_PANEL_ROWS if only else PANEL_ROWS
    rankings = {
        "stories": ("Stories", facets.by_story),
        "outlets": ("Outlets", facets.by_outlet),
        "authors": ("Authors", facets.by_author),
        "links": ("Most-cited outside links", facets.outside_links),
        "tags": ("Tags", facets.by_tag),
        "sources": ("Sources", facets.by_source),
    }
    found = {key: (title, rank(selection, limit + 1)) for key, (title, rank) in rankings.items() if only in (None, key)}
    if only is None:
        brand = leading_brand(selection)
        opinion = tally(selection.but(brand=brand.key) if brand.is_named else selection)
        parts = [part for part in opinion.parts if part.count and selection.sentiment in ("", part.selection.sentiment)]
        title = f"Sentiment towards {brand.name}" if brand.is_named else "Sentiment"
        found["sentiment"] = title, parts if opinion.rated else []
    if only not in rankings:
        for name, parts in facets.by_property(selection).items():
            if only in (None, name) and any(getattr(part.selection, name) != UNKNOWN for part in parts):
                found[name] = (name.title(), parts)
    shown = [
        FacetPanel(key, title, parts[:limit], has_more=len(parts) > limit) for key, (title, parts) in found.items()
    ]
    shown.sort(key=lambda panel: panel.key not in ("stories", "sentiment"))
    context = {"selection": selection, "panels": [panel for panel in shown if panel.parts], "only": only}
    return render(request, "explore/panels.html", context)


def rising(request: HttpRequest, domain: Domain) -> HttpResponse:
    return render(
        request, "explore/rising.html", {"rising": rising_terms(Selection.from_params(domain, request.GET), 10)}
    )


def download(request: HttpRequest, domain: Domain) -> StreamingHttpResponse:
    cells = export.table(Selection.from_params(domain, request.GET))
    return csv_response(f"{domain.slug}-articles", export.COLUMNS, cells)


def with_marks(request: HttpRequest, articles: list[Article]) -> list[Article]:
    marks = marks_of([article.pk for article in articles], user_of(request))
    for article in articles:
        vars(article)["marks"] = marks[article.pk]
    return articles


def with_copies(articles: list[Article], among: Selection) -> list[Article]:
    copies = facets.copies_of(articles, among)
    for article in articles:
        vars(article)["syndicated"] = copies.get(article.pk)
    return articles


def _with_tones(articles: list[Article], selection: Selection) -> None:
    """Sets each one's praise and complaint, as labels with their brands: the selected brand, or else all."""
    brands = brands_of(selection.domain)
    shown = [brand for brand in brands if brand.key == selection.brand] or brands
    tones = Tone.objects.filter(article__in=articles).exclude(label="neutral").values_list("article", "brand", "label")
    labels = {(pk, key): label for pk, key, label in tones}
    for article in articles:
        found = ((labels.get((article.pk, brand.key)), brand) for brand in shown)
        vars(article)["opinions"] = [(label, brand) for label, brand in found if label]


def _summary(request: HttpRequest, selection: Selection) -> dict[str, Any]:
    undated = selection.but(undated=True)
    return {
        "count": selection.count(),
        "undated": Part("undated", 0 if selection.start or selection.end else undated.count(), undated),
        "volume": draw_volume("Articles", {"Articles": selection}, unit=request.GET.get("unit", ""), height=170),
        "sentiments": [label for label in facets.SENTIMENTS if label != UNKNOWN],
        "leading_brand": leading_brand(selection),
        "tags": selection.domain.tags.order_by("name"),
    }


def _listed(request: HttpRequest, selection: Selection) -> dict[str, Any]:
    order, after = request.GET.get("order", "newest"), request.GET.get("after", "")
    if after and not (after.isdecimal() and len(after) < 19):
        raise UserError("That is no place in this list.")
    page = page_of(selection, order, int(after) if after else None)
    mark_matches(with_marks(request, page.articles), marking_query(selection))
    _with_tones(page.articles, selection)
    if selection.copy_key is None:
        with_copies(page.articles, Selection(selection.domain, brand=selection.brand))
    return {"page": page, "order": order, "orders": ORDERS}


urlpatterns = [
    domain_page("explore/", explore, "explore"),
    domain_page("explore/panels/", panels, "explore-panels"),
    domain_page("explore/rising/", rising, "explore-rising"),
    domain_page("explore/articles.csv", download, "explore-csv"),
]
