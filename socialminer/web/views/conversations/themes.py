"""The themes of a study, and each one's page."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from itertools import accumulate

from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from socialminer.analysis.conversations.models import Study, Theme
from socialminer.analysis.conversations.results import experts_among, leading_themes, outsiders, themes_of
from socialminer.corpus.select.periods import UNITS, Period, buckets, fitting_unit, main_period, unit_start
from socialminer.web.charts import Series, time_chart
from socialminer.web.routing import domain_page
from socialminer.web.views.conversations.frame import Frame, study_view

STAND_INS = 10
TAIL = 0.005  # The share of all intensity that may fall off the end of the time axis.


@study_view("conversations")
def themes(frame: Frame, study: Study) -> HttpResponse:
    every = list(themes_of(study))
    if not every:
        return frame.render("themes", tab="themes", engaged=experts_among(study, outsiders(study)[:STAND_INS]))
    sizes = Counter(theme.tensor for theme in every)
    tensor = frame.request.GET.get("tensor")
    tensor = tensor if tensor in sizes else leading_themes(study)[0].tensor
    unit, starts = _time_axis(study, every)
    cards = [(theme, _intensity(theme, unit, starts)) for theme in every if theme.tensor == tensor]
    return frame.render("themes", tab="themes", cards=cards, tensor=tensor, sizes=dict(sizes), starts=starts)


@study_view("conversations")
def theme_page(frame: Frame, study: Study, number: int) -> HttpResponse:
    theme = get_object_or_404(study.themes, number=number)
    unit, starts = _time_axis(study, list(themes_of(study)))
    series = Series(f"Share of the theme in the {unit}", _intensity(theme, unit, starts))
    listing = "messages" in frame.request.GET
    return frame.render(
        "theme",
        theme=theme,
        intensity=time_chart("Intensity", starts, [series], unit=unit, suffix="%", height=200) if starts else None,
        listing=listing,
        page=frame.articles(theme.messages if listing else theme.threads),
    )


def _time_axis(study: Study, themes: Sequence[Theme]) -> tuple[str, list[date]]:
    """One axis for all of a study's themes, so that they can be compared."""
    weights: Counter[date] = Counter()
    for day in (day for theme in themes for day in theme.days):
        weights[date.fromisoformat(day["name"])] += round(10_000 * day["weight"])
    whole = main_period(weights)
    if whole is None:
        return study.grain, []
    if study.grain == "month":  # A few late replies would stretch the axis by years.
        days = sorted(weights)
        passed = zip(days, accumulate(weights[day] for day in days), strict=True)
        last = next(day for day, total in passed if total >= (1 - TAIL) * weights.total())
        whole = Period(whole.start, max(whole.start, min(whole.end, last)))
    unit = max(study.grain, fitting_unit(whole), key=UNITS.index)
    return unit, [unit_start(bucket.start, unit) for bucket in buckets(whole, unit)]


def _intensity(theme: Theme, unit: str, starts: Sequence[date]) -> list[float]:
    shares: dict[date, float] = {}
    total = sum(day["weight"] for day in theme.days)
    for day in theme.days:
        start = unit_start(date.fromisoformat(day["name"]), unit)
        shares[start] = shares.get(start, 0) + 100 * day["weight"] / total
    return [round(shares.get(start, 0), 1) for start in starts]


urlpatterns = [
    domain_page("conversations/", themes, "conversations"),
    domain_page("conversations/themes/<int:number>/", theme_page, "theme"),
]
