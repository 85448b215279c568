"""Selections as a chart of volume by day, week or month, where every bar opens its articles."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import Any

from socialminer.corpus import periods
from socialminer.corpus.facets import Part
from socialminer.corpus.periods import Period
from socialminer.corpus.selection import Selection
from socialminer.corpus.workbench.history import chart_notes
from socialminer.web.charts import Chart, Mark, Series, time_chart
from socialminer.web.links import explore_url

SILENT_DAYS = 14


@dataclass(frozen=True)
class Volume:
    chart: Chart
    unit: str
    units: list[str]  # Those that the period can be drawn in.
    strays: list[Part]  # The first selection's articles that are dated far outside the chart.


def volume_chart(
    title: str, selections: Mapping[str, Selection], *, unit: str = "", line: bool = False, height: int = 260
) -> Chart | None:
    """A series for each selection, all of one domain and period. None when there is no day to draw."""
    volume = draw_volume(title, selections, unit=unit, line=line, height=height)
    return volume.chart if volume else None


def draw_volume(
    title: str, selections: Mapping[str, Selection], *, unit: str = "", line: bool = False, height: int = 260
) -> Volume | None:
    counts = {name: selection.daily_counts() for name, selection in selections.items()}
    first = next(iter(selections.values()))
    held = {day: count for daily in counts.values() for day, count in daily.items()}
    held |= Selection(first.domain).daily_counts()
    whole = periods.main_period(held)
    if whole is None:
        return None
    period = Period(max(first.start or whole.start, min(held)), min(first.end or whole.end, max(held)))
    if period.start > period.end:
        return None
    unit = periods.fitting_unit(period, unit)
    bars, is_blank = periods.buckets(period, unit), _blank_days(held)
    series = [
        Series(
            name,
            _values(bars, counts[name], is_blank),
            links_for(selection, bars),
            url=explore_url(selection),
            line=line,
        )
        for name, selection in selections.items()
    ]
    chart = chart_of(title, first, bars, unit, series, height=height)
    return Volume(chart, unit, periods.units_for(period), _strays(first, next(iter(counts.values())), period))


def chart_of(
    title: str, selection: Selection, bars: Sequence[Period], unit: str, series: Sequence[Series], **options: Any
) -> Chart:
    """With the domain's query edits and milestones flagged, and a last bar that is still filling paled."""
    domain, period = selection.domain, Period(bars[0].start, bars[-1].end)
    marks = [Mark(day, text) for day, text in chart_notes(domain) if day in period]
    starts = [periods.unit_start(bar.start, unit) for bar in bars]
    incomplete = starts[-1] == periods.unit_start(domain.today(), unit)
    return time_chart(title, starts, series, unit=unit, marks=marks, incomplete=incomplete, **options)


def links_for(selection: Selection, bars: Sequence[Period]) -> list[str]:
    undated = explore_url(selection.without("start", "end"))
    return [f"{undated}{'&' if '?' in undated else '?'}from={bar.start}&to={bar.end}" for bar in bars]


def _values(bars: Sequence[Period], counts: Mapping[date, int], is_blank: Callable[[date], bool]) -> list[int | None]:
    return [bar.total(counts) or (None if all(map(is_blank, bar)) else 0) for bar in bars]


def _blank_days(held: Mapping[date, int]) -> Callable[[date], bool]:
    gaps = [(earlier, later) for earlier, later in pairwise(sorted(held)) if (later - earlier).days > SILENT_DAYS]
    return lambda day: any(earlier < day < later for earlier, later in gaps)


def _strays(selection: Selection, counts: Mapping[date, int], period: Period) -> list[Part]:
    earlier, later = [day for day in counts if day < period.start], [day for day in counts if day > period.end]
    return [
        Part(label, sum(counts[day] for day in days), selection.but(start=min(days), end=max(days)))
        for label, days in (("earlier", earlier), ("later", later))
        if days
    ]
