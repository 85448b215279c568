"""Making edits, listing them and undoing them."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from socialminer.accounts.models import Role
from socialminer.analysis.stories import edits
from socialminer.analysis.stories.listing import stories_near
from socialminer.analysis.stories.models import Edit
from socialminer.analysis.topics.window_size import advise_window
from socialminer.corpus.db import id_list
from socialminer.corpus.domains import update_domain
from socialminer.corpus.models import Domain, Story
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError, about_field
from socialminer.jobs.worker import plan
from socialminer.web.forms import go_back, read_day, read_ids
from socialminer.web.links import story_url
from socialminer.web.routing import domain_page, user_of

PAGE_SIZE = 50
ARTICLES_SHOWN = 5


def announce(request: HttpRequest, edit: Edit) -> None:
    """Say on the next page what was done, and where to undo it."""
    address = reverse("edits", args=[edit.domain.slug])
    messages.success(request, format_html('{}. You can undo it under <a href="{}">Edits</a>.', edit.summary, address))
    plan()


def edit_list(request: HttpRequest, domain: Domain) -> HttpResponse:
    if request.method == "POST":
        announce(request, edits.add_stop_words(domain, request.POST.get("words", ""), user_of(request)))
        return redirect("edits", domain.slug)
    page = Paginator(domain.edits.select_related("created_by").order_by("-pk"), PAGE_SIZE)
    context = {"page": page.get_page(request.GET.get("page")), "stop_words": domain.topic_settings.get("stop_words")}
    return render(request, "stories/edits.html", context)


@require_POST
def undo(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    edit = get_object_or_404(domain.edits, pk=pk)
    edits.undo(edit)
    plan()
    left = edits.left_after(edit)
    messages.add_message(request, messages.WARNING if left else messages.SUCCESS, f"Undone: {edit.summary}. {left}")
    return go_back(request, domain, "edits")


@require_POST
def rename(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    back = story_url(Selection.from_params(domain, request.GET), pk)
    announce(request, edits.rename_story(_story(domain, pk), request.POST.get("name", ""), user_of(request)))
    return redirect(back)


def suggest_name(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    from socialminer.analysis.stories.naming import name_today  # It loads the mathematics.

    story = _story(domain, pk)
    return render(request, "stories/_suggestion.html", {"story": story, "name": name_today(story)})


@require_POST
def mute(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    story, back = _story(domain, pk), story_url(Selection.from_params(domain, request.GET), pk)
    if request.POST.get("unmute"):
        edits.unmute_story(story)
    else:
        announce(request, edits.mute_story(story, user_of(request)))
    return redirect(back)


@require_POST
def split(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    name, words, since = request.POST.get("name", ""), request.POST.get("words", ""), read_day(request, "since")
    with about_field("words"):
        edit = edits.split_story(_story(domain, pk), name, query=words, since=since, by=user_of(request))
    announce(request, edit)
    return redirect("story", domain.slug, edit.target_id)


def merge(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    story = _story(domain, pk)
    if request.method == "POST":
        if (target := _chosen(request, domain)) is None:
            raise UserError("Choose a story to merge it into.")
        announce(request, edits.merge_stories(story, target, user_of(request)))
        return redirect("story", domain.slug, target.pk)
    name = request.GET.get("name", "")
    choices = stories_near(domain, story.name, story.record.first_day, search=name, without=story.pk)
    return render(request, "stories/merge.html", {"story": story, "choices": choices, "name": name})


def move(request: HttpRequest, domain: Domain) -> HttpResponse:
    if request.method == "POST":
        to = request.POST["new_name"] if "new_name" in request.POST else _chosen(request, domain)
        edit = edits.move_articles(domain, read_ids(request.POST, "article"), to, user_of(request))
        announce(request, edit)
        return redirect("story", domain.slug, edit.target_id) if edit.target_id else go_back(request, domain, "stories")
    chosen = domain.articles.filter(pk__in=id_list(read_ids(request.GET, "article")))
    articles = list(chosen.select_related("outlet", "author"))
    if not articles:
        raise UserError("Tick at least one article to move.")
    name = request.GET.get("name", "")
    context = {
        "articles": articles,
        "ids": ",".join(str(article.pk) for article in articles),
        "shown": articles[:ARTICLES_SHOWN],
        "choices": stories_near(domain, articles[0].headline, articles[0].day, search=name),
        "name": name,
    }
    return render(request, "stories/move.html", context)


@require_POST
def ticked_articles(request: HttpRequest, domain: Domain) -> HttpResponse:
    ids = read_ids(request.POST, "article")
    if not ids:
        raise UserError("Tick at least one article.")
    if "hide" not in request.POST:
        return redirect(f"{reverse('move-articles', args=[domain.slug])}?article={','.join(map(str, ids))}")
    announce(request, edits.hide_articles(domain, ids, user_of(request)))
    return go_back(request, domain, "edits")


@require_POST
def hide_outlet(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    announce(request, edits.hide_outlet(get_object_or_404(domain.outlets, pk=pk), user_of(request)))
    return redirect("outlet", domain.slug, pk)


@require_POST
def take_window_advice(request: HttpRequest, domain: Domain) -> HttpResponse:
    if advice := advise_window(domain):
        update_domain(domain, window_days=advice.window_days, step_days=advice.step_days)
        plan()
    return go_back(request, domain, "overview")


def _story(domain: Domain, pk: int) -> Story:
    return get_object_or_404(domain.stories, pk=pk)


def _chosen(request: HttpRequest, domain: Domain) -> Story | None:
    return next((_story(domain, pk) for pk in read_ids(request.POST, "to")), None)


urlpatterns = [
    domain_page("edits/", edit_list, "edits"),
    domain_page("edits/<int:pk>/undo/", undo, "undo-edit"),
    domain_page("edits/articles/", ticked_articles, "ticked-articles"),
    domain_page("edits/window/", take_window_advice, "take-window-advice"),
    domain_page("outlets/<int:pk>/hide/", hide_outlet, "hide-outlet"),
    domain_page("stories/move/", move, "move-articles", needs=Role.ANALYST),
    domain_page("stories/<int:pk>/rename/", rename, "rename-story"),
    domain_page("stories/<int:pk>/name/", suggest_name, "suggest-story-name", needs=Role.ANALYST),
    domain_page("stories/<int:pk>/mute/", mute, "mute-story"),
    domain_page("stories/<int:pk>/split/", split, "split-story"),
    domain_page("stories/<int:pk>/merge/", merge, "merge-story", needs=Role.ANALYST),
]
