"""Timelines as charts on pages, where every bar opens its articles and flags explain what moved."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from socialminer.analysis.stories.listing import StoryCount
from socialminer.analysis.volume.notes import notes_in, notices_in
from socialminer.analysis.volume.peaks import Peak, sharpest_first
from socialminer.analysis.volume.timeline import Timeline, build_timeline, days_to_draw
from socialminer.corpus.queries import closing_note
from socialminer.corpus.select.facets import Part
from socialminer.corpus.select.periods import Period, unit_start, units_for
from socialminer.corpus.select.selection import Selection
from socialminer.web.charts import OTHER, Chart, Mark, Series, series_color, time_chart
from socialminer.web.links import explore_url, links_for, selection_url, story_url

MOST_PEAK_MARKS = 8


@dataclass(frozen=True)
class VolumeChart:
    """A chart, with what a page says around it."""

    chart: Chart
    unit: str
    units: list[str]  # Those that the period can be drawn in.
    outliers: list[Part]  # Articles that are dated far outside the chart.
    capped_days: int


def draw(
    title: str, timeline: Timeline, series: Sequence[Series], marks: Sequence[Mark] = (), **options: Any
) -> VolumeChart:
    """With changes in collection, notes and milestones flagged, and a last bar that is still filling paled."""
    selection, period, unit = timeline.selection, timeline.whole, timeline.unit
    milestones = selection.domain.milestones.filter(day__range=(period.start, period.end))
    marks = [
        *marks,
        *(Mark(notice.day, notice.text, "warn") for notice in notices_in(selection)),
        *(Mark(note.day, note.text) for note in notes_in(selection)),
        *(Mark(milestone.day, milestone.name) for milestone in milestones),
    ]
    if note := closing_note(selection.domain, period.end):
        marks.append(Mark(period.end, note, "warn"))
    marks = sorted((mark for mark in marks if mark.day in period), key=lambda mark: mark.day)
    starts = [unit_start(bar.start, unit) for bar in timeline.bars]
    chart = time_chart(title, starts, series, unit=unit, marks=marks, incomplete=period.incomplete, **options)
    return VolumeChart(chart, unit, units_for(period), _outliers(selection, period), len(timeline.capped_days))


def draw_volume(
    title: str, selections: Mapping[str, Selection], *, unit: str = "", line: bool = False, height: int = 260
) -> VolumeChart | None:
    """A series for each selection, all of one domain and period. None when there is no day to draw."""
    period = days_to_draw(*selections.values())
    if period is None:
        return None
    timelines = [build_timeline(selection, period, unit) for selection in selections.values()]
    series = [
        Series(name, one.values(), links_for(one.selection, one.bars), url=explore_url(one.selection), line=line)
        for name, one in zip(selections, timelines, strict=True)
    ]
    return draw(title, timelines[0], series, height=height)


def stacked_chart(
    timeline: Timeline,
    stories: Sequence[StoryCount] = (),
    *,
    flagged: Sequence[Peak] = (),
    picked_out: Sequence[Peak] = (),
    height: int = 280,
) -> Chart:
    """These stories and "Other"; with no stories, the selection as one series with some peaks picked out."""
    selection, bars = timeline.selection, timeline.bars
    series = []
    for row in stories:
        url = story_url(selection, row.story.pk)
        series.append(Series(row.story.name, timeline.values(row.daily), links_for(row.selection, bars), url=url))
    rest = timeline.values_without(row.daily for row in stories)
    if not stories:
        raised = {day for peak in picked_out for day in Period(peak.start, peak.end)}
        colors = [OTHER if raised.isdisjoint(bar) else series_color(0) for bar in bars] if raised else []
        series.append(Series("Mentions", rest, links_for(selection, bars), bar_colors=colors))
    elif any(rest):
        other = selection.but(other_than=(*selection.other_than, *(row.story.pk for row in stories)))
        series.append(Series("Other", rest, links_for(other, bars), OTHER, explore_url(other)))
    if usual := timeline.usual_line():
        series.append(Series("Usual level", usual, color="var(--muted)", dashed=True))
    marks = [_mark_of(peak) for peak in sharpest_first(flagged)[:MOST_PEAK_MARKS]]
    return draw(f"Mentions by {timeline.unit}", timeline, series, marks, height=height).chart


def _mark_of(peak: Peak) -> Mark:
    period = Period(peak.start, peak.end) if peak.start < peak.end else None
    return Mark(peak.busiest, peak.sentence, "peak", selection_url("peak", peak.selection), period)


def _outliers(selection: Selection, period: Period) -> list[Part]:
    counts = selection.daily_counts()
    earlier, later = [day for day in counts if day < period.start], [day for day in counts if day > period.end]
    return [
        Part(label, sum(counts[day] for day in days), selection.but(start=min(days), end=max(days)))
        for label, days in (("earlier", earlier), ("later", later))
        if days
    ]
