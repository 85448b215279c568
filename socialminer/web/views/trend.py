"""The trend graph: how often chosen terms were mentioned, over the whole period."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from socialminer.analysis.topics.models import Topic
from socialminer.analysis.topics.runs import runs_of
from socialminer.analysis.volume.coverage import reach_of
from socialminer.corpus.models import Domain
from socialminer.corpus.select.periods import Period
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError
from socialminer.mining.query.compose import quote
from socialminer.web.charts import PALETTE_SIZE
from socialminer.web.routing import domain_page
from socialminer.web.volume import draw_volume

_BETWEEN_COMMAS = re.compile(r'(?:["“”][^"“”]*["“”]|[^,])+')
_SUGGESTIONS = 10
_KEPT = ("unit", "label", "labelled")  # When other terms are drawn.


@dataclass(frozen=True)
class CountedSelection:
    selection: Selection
    count: int


@dataclass(frozen=True)
class TrendLine:
    """One search, in figures."""

    name: str
    whole: CountedSelection
    share: float | None
    peak: CountedSelection | None
    last_week: CountedSelection | None
    week_before: CountedSelection | None


def trend(request: HttpRequest, domain: Domain) -> HttpResponse:
    selection = Selection.from_params(domain, request.GET)
    terms = request.GET.get("terms", "")
    context: dict[str, Any] = {"selection": selection, "terms": terms, "suggestions": _suggestions(selection, terms)}
    context["kept"] = selection.params() | {name: request.GET[name] for name in _KEPT if name in request.GET}
    try:
        labels = {request.GET.get("labelled"): request.GET.get("label")}  # A topic's search comes with a name.
        searches = {labels.get(text) or text: selection.searching(text) for text in _split(terms)}
        searches = searches or {"All mentions": selection}
        total, weeks = selection.count(), _latest_weeks(selection)
        context["lines"] = [_line(text, one, total, weeks) for text, one in searches.items()]
        unit = request.GET.get("unit", "")
        context["volume"] = draw_volume(
            "Mentions of the terms", searches, unit=unit, line=len(searches) > 1, height=320
        )
    except UserError as error:
        context["error"] = error
    return render(request, "topics/trend.html", context)


def _split(terms: str) -> list[str]:
    searches = [text.strip() for text in _BETWEEN_COMMAS.findall(terms) if text.strip()]
    if len(searches) > PALETTE_SIZE:
        raise UserError(f"One graph can compare up to {PALETTE_SIZE} searches.")
    return searches


def _latest_weeks(selection: Selection) -> list[Period | None]:
    """The latest seven days and the seven before. One that was not wholly collected is None: it would fake a change."""
    reach = reach_of(selection)
    # Today is not over, and would make every latest week look like a fall.
    last = min(selection.end or date.max, selection.domain.today() - timedelta(1))
    if reach.period is None or last < reach.period.start:
        return [None, None]
    last = min(last, reach.period.end)
    latest, first = Period(last - timedelta(6), last), max(reach.period.start, selection.start or date.min)
    weeks = (latest, latest.before())
    return [week if week.start >= first and not any(map(reach.is_blank, week)) else None for week in weeks]


def _line(name: str, selection: Selection, total: int, weeks: list[Period | None]) -> TrendLine:
    counts, count = selection.daily_counts(), selection.count()
    busiest = max(counts, key=counts.__getitem__, default=None)
    parts = [
        CountedSelection(selection.but(start=part.start, end=part.end), part.total(counts)) if part else None
        for part in (Period(busiest, busiest) if busiest else None, *weeks)
    ]
    return TrendLine(name, CountedSelection(selection, count), count / total if total else None, *parts)


def _suggestions(selection: Selection, terms: str) -> list[tuple[str, str]]:
    """The leading term of the largest topics, each with the search that adds it to the graph."""
    largest = Topic.objects.filter(run__in=runs_of(selection)).order_by("-size", "pk")[: 8 * _SUGGESTIONS]
    fresh, taken = [], set(re.findall(r"\w+", terms.casefold()))
    for term in (term for topic in largest for term in topic.terms[:1]):
        if quote(term.word) and taken.isdisjoint(forms := {form.casefold() for form in (term.word, *term.forms)}):
            fresh.append(term.word)
            taken |= forms
    return [(word, ", ".join(filter(None, [terms.strip(", "), quote(word)]))) for word in fresh[:_SUGGESTIONS]]


urlpatterns = [domain_page("trend/", trend, "trend")]
