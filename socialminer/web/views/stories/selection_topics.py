"""Topics found in any selection, on request."""

from collections.abc import Iterable

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from socialminer.analysis.stories import edits
from socialminer.analysis.stories.selection_topics import SelectionTopic, job_for, request_topics, topics_of
from socialminer.analysis.topics.reading_lists import reading_list_of
from socialminer.corpus.models import Article, Domain
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError
from socialminer.jobs.models import Job
from socialminer.web.links import selection_url
from socialminer.web.routing import domain_page, user_of
from socialminer.web.views.stories.editing import announce

PAGE_SIZE = 24
EXAMPLES, CANDIDATES = 3, 20


def selection_topics(request: HttpRequest, domain: Domain) -> HttpResponse:
    selection = Selection.from_params(domain, request.GET)
    if request.method == "POST":
        request_topics(selection)
        return redirect(selection_url("selection-topics", selection))
    job = job_for(selection)
    is_done = job is not None and job.state == Job.State.DONE
    topics = topics_of(job, selection) if job and is_done else []
    page = Paginator(topics, PAGE_SIZE).get_page(request.GET.get("page"))
    shown = domain.articles.in_bulk([pk for topic in page for pk in topic.articles[:CANDIDATES]])
    context = {
        "selection": selection,
        "job": job,
        "is_done": is_done,
        "page": page,
        "rows": [(topic, _unlike(shown[pk] for pk in topic.articles[:CANDIDATES])) for topic in page],
    }
    return render(request, "stories/selection_topics.html", context)


def selection_topic(request: HttpRequest, domain: Domain, number: int) -> HttpResponse:
    selection = Selection.from_params(domain, request.GET)
    topic = _find(selection, number)
    if request.method == "POST":
        edit = edits.move_articles(domain, topic.articles, request.POST.get("name", ""), user_of(request))
        announce(request, edit)
        return redirect("story", domain.slug, edit.target_id)
    reading = reading_list_of(Selection(domain, brand=selection.brand, ids=tuple(topic.articles)))
    page = Paginator(reading, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"selection": selection, "topic": topic, "reading": reading, "page": page}
    return render(request, "stories/selection_topic.html", context)


def _unlike(articles: Iterable[Article]) -> list[Article]:
    """The first few that are not copies of each other."""
    return list({article.copy_key or article.headline: article for article in articles}.values())[:EXAMPLES]


def _find(selection: Selection, number: int) -> SelectionTopic:
    job = job_for(selection)
    for topic in topics_of(job, selection) if job and job.state == Job.State.DONE else ():
        if topic.number == number:
            return topic
    raise UserError("These topics are no longer kept. Find the topics of this selection again.")


urlpatterns = [
    domain_page("explore/topics/", selection_topics, "selection-topics"),
    domain_page("explore/topics/<int:number>/", selection_topic, "selection-topic"),
]
