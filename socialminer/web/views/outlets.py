"""Outlets by authority, and each one's page."""

from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from socialminer.analysis.authority import citations, listing, listings
from socialminer.corpus.models import Domain
from socialminer.corpus.select import columns
from socialminer.corpus.select.paging import in_order
from socialminer.corpus.select.selection import Selection
from socialminer.web.routing import domain_page
from socialminer.web.volume import draw_volume

PAGE_SIZE = 50
_ORDERS = {
    "authority": ("authority", "cited_by", "mentions"),
    "listed": ("listed_by", "authority", "mentions"),
    "cited": ("cited_by", "authority", "mentions"),
    "mentions": ("mentions", "authority", "cited_by"),
}


class _Row(NamedTuple):
    pk: int
    name: str
    host: str
    own: bool
    authority: float
    cited_by: int
    listed_by: int
    mentions: int


def outlets(request: HttpRequest, domain: Domain) -> HttpResponse:
    selection = Selection.from_params(domain, request.GET)
    counts = dict(selection.table("outlet").largest("outlet"))
    visible = domain.outlets.filter(hidden=False)
    if name := request.GET.get("name", "").strip():
        visible = visible.filter(Q(name__icontains=name) | Q(host__icontains=name))
    stored = (_Row._make((*row, counts.get(row[0], 0))) for row in visible.values_list(*_Row._fields[:-1]))
    rows = [row for row in stored if row.mentions or row.listed_by]
    # Where links cannot tell outlets apart, the next measure ranks them, and the page says which.
    measures = [key for key, fields in _ORDERS.items() if any(map(attrgetter(fields[0]), rows))] or ["mentions"]
    order = request.GET["order"] if request.GET.get("order") in measures else measures[0]
    rows.sort(key=attrgetter("name", "pk"))
    rows.sort(key=attrgetter(*_ORDERS[order]), reverse=True)
    page: Any = Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
    page.object_list = [row._asdict() | {"selection": selection.but(outlet=row.pk)} for row in page]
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
    tab = "citations" if request.GET.get("tab") == "citations" else "articles"
    page: Any
    if tab == "citations":
        cited = citations(domain, Q(target__outlet=outlet)).articles
        pairs = cited[np.argsort(-cited[:, 0], kind="stable")].tolist()
        page = Paginator(pairs, PAGE_SIZE).get_page(request.GET.get("page"))
        held = domain.articles.select_related("outlet", "author").in_bulk({pk for pair in page for pk in pair})
        page.object_list = [(held[source], held[target]) for source, target in page]
    else:
        table = columns.extend(domain.pk, selection.table("day"), "link_authority", "day")
        ranked = table.ids[np.lexsort((-table["day"], -table.floats("link_authority")))]
        page = Paginator(ranked.tolist(), PAGE_SIZE).get_page(request.GET.get("page"))
        page.object_list = in_order(page.object_list)
    volume = draw_volume("Mentions over time", {"Mentions": selection}, height=170)
    context = {
        "outlet": outlet,
        "selection": selection,
        "count": selection.count(),
        "trend": volume and volume.chart,
        "tab": tab,
        "page": page,
        "listed_by": listing(outlet).order_by("-authority", "name"),
        "blogroll": domain.outlets.filter(pk__in=listings(domain).filter(source=outlet).values("target")).order_by(
            "name"
        ),
    }
    return render(request, "outlets/outlet.html", context)


urlpatterns = [domain_page("outlets/", outlets, "outlets"), domain_page("outlets/<int:pk>/", outlet_page, "outlet")]
