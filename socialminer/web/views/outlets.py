"""Outlets by authority, and each one's page."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from socialminer.analysis.authority import citations, listing, listings
from socialminer.corpus.models import AUTHORITY, Domain
from socialminer.corpus.selection import Selection
from socialminer.web.routing import domain_page
from socialminer.web.volume import volume_chart

PAGE_SIZE = 50
_ORDERS = {
    "authority": ("authority", "cited_by", "mentions"),
    "listed": ("listed_by", "authority", "mentions"),
    "cited": ("cited_by", "authority", "mentions"),
    "mentions": ("mentions", "authority", "cited_by"),
}


def outlets(request: HttpRequest, domain: Domain) -> HttpResponse:
    selection = Selection.from_params(domain, request.GET)
    counts = dict(selection.articles().order_by().values_list("outlet").annotate(Count("pk")))
    visible = domain.outlets.filter(hidden=False).order_by("name", "pk")
    if name := request.GET.get("name", "").strip():
        visible = visible.filter(name__icontains=name) | visible.filter(host__icontains=name)
    rows: list[dict[str, Any]] = [
        {**row} | {"mentions": counts.get(row["pk"], 0)}
        for row in visible.values("pk", "name", "host", "own", "authority", "listed_by", "cited_by")
        if row["pk"] in counts or row["listed_by"]
    ]
    # Where links cannot tell outlets apart, the next measure ranks them, and the page says which.
    measures = [key for key, columns in _ORDERS.items() if any(row[columns[0]] for row in rows)] or ["mentions"]
    order = request.GET["order"] if request.GET.get("order") in measures else measures[0]
    rows.sort(key=lambda row: [-row[column] for column in _ORDERS[order]])
    page = Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
    for row in page:
        row["selection"] = selection.but(outlet=row["pk"])
    context = {
        "selection": selection,
        "page": page,
        "order": order,
        "measures": measures,
        "most_mentions": max(counts.values(), default=0),
        "name": name,
    }
    return render(request, "outlets/outlets.html", context)


def outlet_page(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    outlet = get_object_or_404(domain.outlets, pk=pk)
    selection = Selection(domain, outlet=outlet.pk)
    citing = citations(domain).filter(target__outlet=outlet)
    tab = "citations" if request.GET.get("tab") == "citations" else "articles"
    page: Any
    if tab == "citations":
        pairs = citing.values_list("source", "target").distinct().order_by("-source", "target")
        page = Paginator(pairs, PAGE_SIZE).get_page(request.GET.get("page"))
        held = domain.articles.select_related("outlet", "author").in_bulk({pk for pair in page for pk in pair})
        page.object_list = [(held[source], held[target]) for source, target in page]
    else:
        articles = selection.articles().select_related("outlet", "author")
        page = Paginator(articles.order_by(AUTHORITY.desc(), "-published", "pk"), PAGE_SIZE).get_page(
            request.GET.get("page")
        )
    context = {
        "outlet": outlet,
        "selection": selection,
        "count": selection.count(),
        "trend": volume_chart("Mentions over time", {"Mentions": selection}, height=170),
        "tab": tab,
        "page": page,
        "listed_by": listing(outlet).order_by("-authority", "name"),
        "blogroll": domain.outlets.filter(pk__in=listings(domain).filter(source=outlet).values("target")).order_by(
            "name"
        ),
    }
    return render(request, "outlets/outlet.html", context)


urlpatterns = [domain_page("outlets/", outlets, "outlets"), domain_page("outlets/<int:pk>/", outlet_page, "outlet")]
