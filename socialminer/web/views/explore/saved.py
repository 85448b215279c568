"""Saved searches, tags and own accounts."""

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from socialminer.corpus.annotations import searches
from socialminer.corpus.annotations.models import SavedSearch
from socialminer.corpus.models import Domain
from socialminer.corpus.select import facets
from socialminer.corpus.select.selection import Selection
from socialminer.jobs.worker import plan
from socialminer.web.links import explore_url
from socialminer.web.routing import domain_page, user_of
from socialminer.web.views.explore.chips import chips_of


def saved(request: HttpRequest, domain: Domain) -> HttpResponse:
    by_hand = Count("taggings", filter=Q(taggings__automatic=False, taggings__removed=False))
    everything = Selection(domain)
    tags = list(domain.tags.select_related("search").annotate(by_hand=by_hand).order_by("name"))
    counts = {part.selection.tag: part.count for part in facets.by_tag(everything, len(tags))}
    listed = [(search, searches.selection_of(search)) for search in domain.saved_searches.order_by("name")]
    context = {
        "searches": [(search, one, chips_of(one, user_of(request))) for search, one in listed],
        "tags": [(tag, counts.get(tag.pk, 0), everything.but(tag=tag.pk)) for tag in tags],
        "accounts": [
            *(
                ("outlet", one, everything.but(outlet=one.pk))
                for one in domain.outlets.filter(own=True).order_by("name")
            ),
            *(
                ("author", one, everything.but(author=one.pk))
                for one in domain.authors.filter(own=True).order_by("name")
            ),
        ],
    }
    return render(request, "explore/saved.html", context)


def open_search(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    selection = searches.selection_of(get_object_or_404(domain.saved_searches, pk=pk))
    # "Unread" means by whoever opens it.
    return redirect(explore_url(selection.but(unread=user_of(request).pk) if selection.unread else selection))


@require_POST
def save(request: HttpRequest, domain: Domain) -> HttpResponse:
    selection = Selection.from_params(domain, request.GET)
    name, tagging = request.POST.get("name", ""), "tagging" in request.POST
    try:
        search = searches.save_search(selection, name, tagging=tagging, replace="replace" in request.POST)
    except searches.NameTaken as taken:
        request.refusal = taken  # type: ignore[attr-defined]  # The activity log leaves it out.
        return _ask_to_replace(request, taken.search, selection, tagging)
    plan()
    tags = " Everything that it finds, now or later, gets that tag." if search.tag else ""
    if search.tag and search.tag.reported:
        tags += " Reports show it as a category, unless you untick it under Saved."
    messages.success(request, f"Saved as “{search.name}”.{tags}")
    return redirect(explore_url(selection))


def _ask_to_replace(request: HttpRequest, search: SavedSearch, selection: Selection, tagging: bool) -> HttpResponse:
    versions = {"Saved now": searches.selection_of(search), "New": selection}
    context = {
        "search": search,
        "selection": selection,
        "tagging": tagging,
        "versions": [(title, one, chips_of(one, user_of(request))) for title, one in versions.items()],
        "tagged": search.tag.taggings.filter(automatic=True).count() if search.tag else 0,
    }
    return render(request, "explore/replace_search.html", context)


@require_POST
def report_tag(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    tag = get_object_or_404(domain.tags, pk=pk)
    tag.reported = "reported" in request.POST
    tag.save(update_fields=["reported"])
    outcome = "show" if tag.reported else "leave out"
    messages.success(request, f"From now on, reports {outcome} “{tag.name}”. Frozen reports stay as they are.")
    return redirect("explore-saved", domain.slug)


@require_POST
def remove(request: HttpRequest, domain: Domain, kind: str, pk: int) -> HttpResponse:
    if kind == "search":
        searches.delete_search(get_object_or_404(domain.saved_searches, pk=pk))
    elif kind == "tag":
        get_object_or_404(domain.tags, pk=pk).delete()
    else:
        (domain.outlets if kind == "outlet" else domain.authors).filter(pk=pk).update(own=False)
    return redirect("explore-saved", domain.slug)


urlpatterns = [
    domain_page("explore/saved/", saved, "explore-saved"),
    domain_page("explore/saved/new/", save, "save-search"),
    domain_page("explore/saved/<int:pk>/", open_search, "open-search"),
    domain_page("explore/saved/tag/<int:pk>/", report_tag, "report-tag"),
    domain_page("explore/saved/<str:kind>/<int:pk>/remove/", remove, "explore-remove"),
]
