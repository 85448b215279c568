"""Runs and their topics. A run is addressed by its first day, which outlasts a re-analysis."""

from collections import defaultdict
from datetime import date, timedelta

from django.core.paginator import Paginator
from django.db.models import Exists, F, OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from socialminer.analysis.models import Run, Topic, TopicMembership
from socialminer.analysis.runs import is_finished, runs_of, window_of, without_topic
from socialminer.analysis.stories.window_size import advise_window
from socialminer.analysis.volume.timeline import build_timeline
from socialminer.corpus.models import AUTHORITY, Article, Domain, Standing
from socialminer.corpus.periods import Period
from socialminer.corpus.selection import Selection
from socialminer.errors import UserError
from socialminer.mining.topics.choice import choose_terms
from socialminer.web.charts import OTHER, Chart, Series, time_chart
from socialminer.web.routing import domain_page

PAGE_SIZE = 50
TOPICS_PER_PAGE = 24
DEFAULT_TOP = 3
_NAMED_PER_RUN = 3
_SAMPLES = 3
_DAYS_EACH_SIDE = 90
_HAS_TOPICS = Exists(Topic.objects.filter(run=OuterRef("pk")))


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


urlpatterns = [
    domain_page("topics/", latest, "topics"),
    domain_page("topics/periods/", all_runs, "runs"),
    domain_page("topics/<str:day>/", run_page, "run"),
    domain_page("topics/<str:day>/none/", remainder, "remainder"),
]
