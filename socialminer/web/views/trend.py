"""The trend graph: how often chosen terms were mentioned, over the whole period."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from socialminer.analysis.models import Topic
from socialminer.analysis.runs import runs_of
from socialminer.corpus.models import Domain
from socialminer.corpus.periods import Period
from socialminer.corpus.selection import Selection
from socialminer.errors import UserError
from socialminer.mining.query.compose import quote
from socialminer.web.charts import PALETTE_SIZE
from socialminer.web.routing import domain_page
from socialminer.web.volume import draw_volume

_BETWEEN_COMMAS = re.compile(r'(?:["“”][^"“”]*["“”]|[^,])+')
_WEEK = timedelta(7)
_SUGGESTIONS = 10


@dataclass(frozen=True)
class Counted:
    selection: Selection
    count: int


@dataclass(frozen=True)
class Line:
    """One search, in figures."""

    name: str
    whole: Counted
    share: float | None
    peak: Counted | None
    last_week: Counted | None
    week_before: Counted | None


def trend(request: HttpRequest, domain: Domain) -> HttpResponse:
    selection = Selection.from_params(domain, request.GET)
    terms = request.GET.get("terms", "")
    context: dict[str, Any] = {"selection": selection, "terms": terms, "suggestions": _suggestions(selection, terms)}
    try:
        searches = {text: selection.searching(text) for text in _split(terms)} or {"All mentions": selection}
        # Today is not over, and would make every latest week look like a fall.
        yesterday = domain.today() - timedelta(1)
        last_day = max((day for day in selection.daily_counts() if day <= yesterday), default=yesterday)
        total = selection.count()
        context["lines"] = [_line(text, one, total, last_day) for text, one in searches.items()]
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


def _line(name: str, selection: Selection, total: int, last_day: date) -> Line:
    counts = selection.daily_counts()

    def part(start: date, end: date) -> Counted | None:
        if start < (selection.start or start):
            return None  # Part of a week is no match for a whole one.
        return Counted(selection.but(start=start, end=end), Period(start, end).total(counts))

    count, busiest = selection.count(), max(counts, key=counts.__getitem__, default=None)
    week_start = last_day - _WEEK + timedelta(1)
    return Line(
        name,
        whole=Counted(selection, count),
        share=count / total if total else None,
        peak=part(busiest, busiest) if busiest else None,
        last_week=part(week_start, last_day),
        week_before=part(week_start - _WEEK, last_day - _WEEK),
    )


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
