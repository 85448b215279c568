"""Marking, tagging and sharing articles, one at a time or all that a Selection holds."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from socialminer.accounts.models import Role
from socialminer.analysis.stories.edits import hide_articles
from socialminer.corpus.annotations import marks
from socialminer.corpus.annotations.models import Note
from socialminer.corpus.db import id_list
from socialminer.corpus.models import Domain
from socialminer.corpus.select.paging import in_order, page_of
from socialminer.corpus.select.selection import MOST_IDS, Selection
from socialminer.errors import UserError
from socialminer.web.forms import go_back, is_htmx
from socialminer.web.links import explore_url, selection_url
from socialminer.web.routing import absolute, domain_page, user_of
from socialminer.web.views.explore.listing import with_marks
from socialminer.web.views.stories.editing import announce
from socialminer.wording import counted

MOST_SHARED = 50


@require_POST
def mark_read(request: HttpRequest, domain: Domain) -> HttpResponse:
    """Apart from the other actions, because a viewer may do it: it changes nothing for anyone else."""
    ids, read = _chosen(request, domain), request.POST.get("action") != "unread"
    marks.set_read(_and_copies(domain, ids) if "copies" in request.POST else ids, user_of(request), read)
    return _done(request, domain, ids, f"Marked {{}} as {'read' if read else 'unread'}.")


@require_POST
def act(request: HttpRequest, domain: Domain) -> HttpResponse:
    ids, user, posted = _chosen(request, domain), user_of(request), request.POST
    if posted.get("action") == "hide":
        announce(request, hide_articles(domain, _and_copies(domain, ids) if "copies" in posted else ids, by=user))
        return go_back(request, domain, "explore")
    if posted.get("action") == "move":
        if len(ids) > MOST_IDS:
            raise UserError(f"At most {MOST_IDS:,} articles can be moved at once.")
        return redirect(f"{reverse('move-articles', args=[domain.slug])}?article={','.join(map(str, ids))}")
    articles = domain.articles.filter(pk__in=id_list(ids))
    outlets = domain.outlets.filter(pk__in=articles.values("outlet"))
    authors = domain.authors.filter(pk__in=articles.values("author"))
    actions: dict[str, tuple[Callable[[], object], str]] = {
        "star": (lambda: marks.set_starred(ids), "Starred {}."),
        "tag": (lambda: marks.add_tag(domain, ids, posted.get("tag", "")), "Tagged {}."),
        "note": (lambda: marks.add_note(ids, posted.get("note", ""), user), "Added the note to {}."),
        "own-authors": (lambda: authors.update(own=True), "Marked the authors of {} as own accounts."),
        "own-outlets": (lambda: outlets.update(own=True), "Marked the outlets of {} as own accounts."),
    }
    if posted.get("action") == "unstar":
        return _done(request, domain, ids, "Took the star off {}.", marks.set_starred(ids, False))
    if posted.get("action") == "untag":
        return _done(request, domain, ids, "Took the tag off {}.", marks.remove_tag(domain, ids, posted.get("tag", "")))
    if posted.get("action") not in actions:
        raise UserError("Choose what to do with the articles.")
    perform, report = actions[posted["action"]]
    if perform() == 0:
        raise UserError("Those articles name no such account.")
    return _done(request, domain, ids, report)


@require_POST
def delete_note(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    note = get_object_or_404(Note, article__domain=domain, pk=pk)
    note.delete()
    return _done(request, domain, [note.article_id], "Removed a note from {}.")


def share(request: HttpRequest, domain: Domain) -> HttpResponse:
    """The chosen articles as a few lines to paste into a mail or a chat."""
    if request.method == "POST":
        ids = _chosen(request, domain)
        if len(ids) > MOST_SHARED:
            raise UserError(f"At most {MOST_SHARED} articles can be sent as links. Export the list instead.")
        selection = Selection(domain, ids=tuple(ids), brand=Selection.from_params(domain, request.GET).brand)
        return redirect(selection_url("explore-share", selection))
    selection = Selection.from_params(domain, request.GET)
    context = {
        "articles": with_marks(request, page_of(selection, "oldest", size=MOST_SHARED).articles),
        "list_url": absolute(request, explore_url(selection)),
    }
    return render(request, "explore/share.html", context)


def _chosen(request: HttpRequest, domain: Domain) -> list[int]:
    if request.POST.get("everything"):
        articles = Selection.from_params(domain, request.GET).articles()
    else:
        ticked = Selection.from_params(domain, {"ids": ",".join(request.POST.getlist("ids"))}).ids
        articles = domain.articles.filter(pk__in=ticked)
    if ids := list(articles.values_list("pk", flat=True)):
        return ids
    raise UserError("Tick at least one article first.")


def _and_copies(domain: Domain, ids: list[int]) -> list[int]:
    """Where one row stands for all its copies, marking that one alone would only bring up the next."""
    keys = domain.articles.filter(pk__in=id_list(ids)).exclude(copy_key=None).values("copy_key")
    return sorted({*ids, *Selection(domain).articles().filter(copy_key__in=keys).values_list("pk", flat=True)})


def _done(request: HttpRequest, domain: Domain, ids: list[int], report: str, count: int | None = None) -> HttpResponse:
    """`count` is how many of the articles the action applied to, if not all."""
    if is_htmx(request):
        return render(request, "explore/toggles.html", {"article": with_marks(request, in_order(ids[:1]))[0]})
    messages.success(request, report.format(counted(len(ids) if count is None else count, "article")))
    return go_back(request, domain, "explore")


urlpatterns = [
    domain_page("explore/read/", mark_read, "explore-read", needs=Role.VIEWER),
    domain_page("explore/act/", act, "explore-act"),
    domain_page("explore/share/", share, "explore-share", needs=Role.VIEWER),
    domain_page("explore/notes/<int:pk>/delete/", delete_note, "delete-note"),
]
