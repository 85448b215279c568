"""A topic's reading list, in the three modes of Schirru et al. (section 6), and the way to its trend graph."""

from dataclasses import dataclass

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from socialminer.analysis.models import Topic
from socialminer.analysis.reading import reading_list, terms_query
from socialminer.corpus.models import Domain
from socialminer.mining.query.parser import parse
from socialminer.mining.topics.choice import choose_terms
from socialminer.mining.topics.types import TopicTerm
from socialminer.web.marking import mark_matches
from socialminer.web.routing import domain_page
from socialminer.web.views.topics import DEFAULT_TOP, find_run

PAGE_SIZE = 25
TOPS = (3, 5, 10)
MODES = {"topic": "Whole topic", "terms": "Topic with these terms", "run": "Whole period with these terms"}


@dataclass(frozen=True)
class Choice:
    mode: str
    terms: list[TopicTerm]
    top: int | None  # None once the analyst has ticked terms by hand.
    require_all: bool

    @classmethod
    def from_params(cls, topic: Topic, params: QueryDict) -> "Choice":
        mode = params.get("mode", "")
        top = next((top for top in TOPS if str(top) == params.get("top")), None if "term" in params else DEFAULT_TOP)
        ticked = [term for term in topic.terms if term.word in params.getlist("term")]
        terms = choose_terms(topic.terms, top) if top else ticked
        return cls(mode if mode in MODES else "topic", terms, top, params.get("match") != "any")

    @property
    def query(self) -> str:
        return terms_query(self.terms, require_all=self.require_all)

    @property
    def label(self) -> str:
        """The query without each term's other forms."""
        return (" and " if self.require_all else " or ").join(term.word for term in self.terms)


def topic_page(request: HttpRequest, domain: Domain, day: str, number: int) -> HttpResponse:
    topic = _find_topic(domain, day, number)
    choice = Choice.from_params(topic, request.GET)
    query = "" if choice.mode == "topic" else choice.query
    readings = reading_list(domain, topic, query, whole_run=choice.mode == "run")
    page = Paginator(readings, PAGE_SIZE).get_page(request.GET.get("page"))
    mark_matches([reading.article for reading in page], parse(query) if query else None)
    context = {
        "topic": topic,
        "run": topic.run,
        "choice": choice,
        "modes": MODES,
        "tops": _tops(topic),
        "readings": readings,
        "page": page,
    }
    return render(request, "topics/topic.html", context)


def _tops(topic: Topic) -> dict[int, int]:
    """By the number of terms that it ticks, the smallest choice. Weak terms are left out, so several may tick alike."""
    return dict(sorted({len(choose_terms(topic.terms, top)): top for top in reversed(TOPS)}.items()))


def topic_trend(request: HttpRequest, domain: Domain, day: str, number: int) -> HttpResponse:
    choice = Choice.from_params(_find_topic(domain, day, number), request.GET)
    search = {"terms": choice.query, "label": choice.label, "labelled": choice.query}
    return redirect(reverse("trend", args=[domain.slug], query=search))


def _find_topic(domain: Domain, day: str, number: int) -> Topic:
    topics = find_run(domain, day).topics.select_related("story")
    return get_object_or_404(topics, run__start=day, number=number)


urlpatterns = [
    domain_page("topics/<str:day>/<int:number>/", topic_page, "topic"),
    domain_page("topics/<str:day>/<int:number>/trend/", topic_trend, "topic-trend"),
]
