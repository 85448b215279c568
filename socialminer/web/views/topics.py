"""Runs, their topics and reading lists. A run is addressed by its first day, which outlasts a re-analysis."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta

from django.core.paginator import Paginator
from django.db.models import Exists, F, OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from socialminer.analysis.topics.models import Run, Topic, TopicMembership
from socialminer.analysis.topics.reading_lists import reading_list, terms_query
from socialminer.analysis.topics.runs import is_finished, runs_of, window_of, without_topic
from socialminer.analysis.topics.window_size import advise_window
from socialminer.analysis.volume.timeline import build_timeline
from socialminer.corpus.models import AUTHORITY, Article, Domain, Standing
from socialminer.corpus.select.periods import Period
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError
from socialminer.mining.query.parser import parse
from socialminer.mining.topics.choice import choose_terms
from socialminer.mining.topics.types import TopicTerm
from socialminer.web.charts import OTHER, Chart, Series, time_chart
from socialminer.web.marking import mark_matches
from socialminer.web.routing import domain_page

PAGE_SIZE = 50
TOPICS_PER_PAGE = 24
DEFAULT_TOP = 3
_NAMED_PER_RUN = 3
_SAMPLES = 3
_DAYS_EACH_SIDE = 90
_HAS_TOPICS = Exists(Topic.objects.filter(run=OuterRef("pk")))

READING_PAGE_SIZE = 25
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


def find_run(domain: Domain, day: str) -> Run:
    """The run that starts on that day, or else the nearest one before it, or else the first."""
    try:
        wanted = date.fromisoformat(day)
    except ValueError:
        raise UserError(f"“{day[:20]}” is not a date.") from None
    runs = runs_of(Selection(domain))
    run = runs.filter(start__lte=wanted).last() or runs.first()
    if run is None:
        raise Http404
    return run


def latest(request: HttpRequest, domain: Domain) -> HttpResponse:
    """The newest run with topics. The very last window often holds only the tail of the one before."""
    runs = runs_of(Selection(domain))
    newest = list(runs.filter(_HAS_TOPICS).reverse()[:2]) or list(runs.reverse()[:1])
    if not newest:
        return render(request, "topics/none.html", {"has_articles": domain.articles.exists()})
    last_day = max(Selection(domain, newest[0].start).daily_counts(), default=newest[0].end)
    run = newest[-1] if newest[-1].end >= last_day else newest[0]
    return redirect("run", domain.slug, run.start)


def all_runs(request: HttpRequest, domain: Domain) -> HttpResponse:
    selection = Selection.from_params(domain, request.GET)
    runs = runs_of(selection).reverse()
    last = Topic.objects.filter(run=OuterRef("pk")).order_by("-number").values("number")[:1]
    page = Paginator(runs.annotate(topic_count=Coalesce(Subquery(last), 0)), PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    leading = defaultdict(list)
    for topic in Topic.objects.filter(run__in=list(page), number__lte=_NAMED_PER_RUN).defer("stored_terms"):
        leading[topic.run_id].append(topic)
    context = {
        "selection": selection,
        "page": page,
        "rows": [(run, window_of(domain, run), leading[run.pk]) for run in page],
        "largest": max((run.size for run in page), default=0),
    }
    return render(request, "topics/runs.html", context)


def run_page(request: HttpRequest, domain: Domain, day: str) -> HttpResponse:
    run = find_run(domain, day)
    if day != str(run.start):
        return redirect("run", domain.slug, run.start)
    runs = runs_of(Selection(domain))
    earlier, later = runs.filter(start__lt=run.start).last(), runs.filter(start__gt=run.start).first()
    page = Paginator(run.topics.select_related("story"), TOPICS_PER_PAGE).get_page(request.GET.get("page"))
    window, samples = window_of(domain, run), _samples(list(page))
    context = {
        "run": run,
        "window": window,
        "mentions": window.count(),
        "earlier": earlier,
        "later": later,
        "is_finished": is_finished(domain, run),
        "strip": _strip(domain, run) if earlier or later else None,
        "page": page,
        "topics": [(topic, choose_terms(topic.terms, DEFAULT_TOP), samples[topic.pk]) for topic in page],
        "remainder": without_topic(run, window.articles()).count(),
    }
    beyond = runs.filter(start__gt=run.end)
    if page and beyond.exists() and not beyond.filter(_HAS_TOPICS).exists():
        since = Selection(domain, run.end + timedelta(1))
        context |= {
            "since": since,
            "last_day": max(since.daily_counts(), default=None),
            "advice": advise_window(domain),
        }
    return render(request, "topics/run.html", context)


def remainder(request: HttpRequest, domain: Domain, day: str) -> HttpResponse:
    run = find_run(domain, day)
    articles = without_topic(run, window_of(domain, run).articles()).select_related("outlet", "author")
    ranked = articles.order_by(AUTHORITY.desc(), F("engagement").desc(nulls_last=True), "published", "pk")
    page = Paginator(ranked, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "topics/remainder.html", {"run": run, "page": page})


def _samples(topics: list[Topic]) -> dict[int, list[Article]]:
    """For each topic, its best-fitting articles whose headlines differ from its name and from each other."""
    best = TopicMembership.objects.filter(
        topic__in=topics, position__lt=4 * _SAMPLES, article__standing=Standing.MENTION
    )
    samples: dict[int, list[Article]] = defaultdict(list)
    said: set[tuple[int, object]] = {(topic.pk, topic.name.casefold()) for topic in topics}
    for member in best.select_related("article").order_by("position"):
        keys = {(member.topic_id, key) for key in (member.article.headline.casefold(), member.article.copy_key) if key}
        if len(samples[member.topic_id]) < _SAMPLES and not keys & said:
            samples[member.topic_id].append(member.article)
            said |= keys
    return samples


def _strip(domain: Domain, run: Run) -> Chart:
    """The days around a run, with its own picked out. A click goes to the run that a day lies in the middle of."""
    everything, margin = Selection(domain), max(_DAYS_EACH_SIDE, 4 * run.profile.window_days)
    near = [day for day in everything.daily_counts() if abs((day - run.start).days) <= margin] or [run.start]
    timeline = build_timeline(everything, Period(near[0], near[-1]), "day")
    days = [bar.start for bar in timeline.bars]
    lead_in = timedelta((run.profile.window_days - run.profile.step_days) // 2)
    links = [reverse("run", args=[domain.slug, day - lead_in]) for day in days]
    colors = ["var(--series-1)" if run.start <= day <= run.end else OTHER for day in days]
    series = Series("Mentions", timeline.values(), links, bar_colors=colors)
    return time_chart("Mentions by day, with this period picked out", days, [series], height=110)


def topic_page(request: HttpRequest, domain: Domain, day: str, number: int) -> HttpResponse:
    topic = _find_topic(domain, day, number)
    choice = Choice.from_params(topic, request.GET)
    query = "" if choice.mode == "topic" else choice.query
    readings = reading_list(domain, topic, query, whole_run=choice.mode == "run")
    page = Paginator(readings, READING_PAGE_SIZE).get_page(request.GET.get("page"))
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
    domain_page("topics/", latest, "topics"),
    domain_page("topics/periods/", all_runs, "runs"),
    domain_page("topics/<str:day>/", run_page, "run"),
    domain_page("topics/<str:day>/none/", remainder, "remainder"),
    domain_page("topics/<str:day>/<int:number>/", topic_page, "topic"),
    domain_page("topics/<str:day>/<int:number>/trend/", topic_trend, "topic-trend"),
]
