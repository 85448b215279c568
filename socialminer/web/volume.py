"""Selections as a chart of volume by day, week or month, where every bar opens its articles."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from socialminer.analysis.stories.reach import Reach, reach_of
from socialminer.corpus import periods
from socialminer.corpus.facets import Part
from socialminer.corpus.periods import Period
from socialminer.corpus.selection import Selection
from socialminer.corpus.workbench.history import closing_note
from socialminer.web.charts import Chart, Mark, Series, time_chart
from socialminer.web.links import explore_url, links_for
from socialminer.web.story_charts import marks_for


@dataclass(frozen=True)
class Volume:
    chart: Chart
    unit: str
    units: list[str]  # Those that the period can be drawn in.
    strays: list[Part]  # The first selection's articles that are dated far outside the chart.
    capped_days: int  # On these, sources were read only in part, so counts are "at least".
    bars: list[Period]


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
    reaches = {one.brand: reach_of(one) for one in {one.brand: one for one in selections.values()}.values()}
    reach = reaches[first.brand]
    if reach.period:
        held = {reach.period.start: 0, reach.period.end: 0} | held | reach.totals
    whole = periods.main_period(held)
    if whole is None:
        return None
    period = Period(max(first.start or whole.start, min(held)), min(first.end or whole.end, max(held)))
    if period.start > period.end:
        return None
    unit = periods.fitting_unit(period, unit)
    bars = periods.buckets(period, unit)
    series = [
        Series(
            name,
            _values(reaches[selection.brand], bars, counts[name]),
            links_for(selection, bars),
            url=explore_url(selection),
            line=line,
        )
        for name, selection in selections.items()
    ]
    chart = chart_of(title, first, bars, unit, series, height=height)
    capped_days = sum(reach.is_capped(day) for day in period if day in reach.period) if reach.period else 0
    strays = _strays(first, next(iter(counts.values())), period)
    return Volume(chart, unit, periods.units_for(period), strays, capped_days, bars)


def chart_of(
    title: str,
    selection: Selection,
    bars: Sequence[Period],
    unit: str,
    series: Sequence[Series],
    *,
    marks: Sequence[Mark] = (),
    **options: Any,
) -> Chart:
    """With changes in collection, notes and milestones flagged, and a last bar that is still filling paled."""
    domain, period = selection.domain, Period(bars[0].start, bars[-1].end)
    marks = sorted(
        [*marks, *(one for one in marks_for(selection, peaks=()) if one.day in period)], key=lambda one: one.day
    )
    if note := closing_note(domain, period.end):
        marks.append(Mark(period.end, note, "warn"))
    starts = [periods.unit_start(bar.start, unit) for bar in bars]
    incomplete = starts[-1] == periods.unit_start(domain.today(), unit)
    return time_chart(title, starts, series, unit=unit, marks=marks, incomplete=incomplete, **options)


def _values(reach: Reach, bars: Sequence[Period], counts: Mapping[date, int]) -> list[int | None]:
    """A bar with no articles is blank, not zero, if nothing was collected on any of its days."""
    return [bar.total(counts) or (None if all(map(reach.is_blank, bar)) else 0) for bar in bars]


def _strays(selection: Selection, counts: Mapping[date, int], period: Period) -> list[Part]:
    earlier, later = [day for day in counts if day < period.start], [day for day in counts if day > period.end]
    return [
        Part(label, sum(counts[day] for day in days), selection.but(start=min(days), end=max(days)))
        for label, days in (("earlier", earlier), ("later", later))
        if days
    ]
