"""Volume stacked by story, and the marks that explain it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from socialminer.analysis.stories.levels import Volume
from socialminer.analysis.stories.listing import StoryCount
from socialminer.analysis.stories.notes import notes_in
from socialminer.analysis.stories.notices import notices_in
from socialminer.analysis.stories.peaks import Peak, peaks_in
from socialminer.corpus.periods import Period, buckets, fitting_unit, main_period, unit_start
from socialminer.corpus.selection import Selection
from socialminer.corpus.workbench.history import closing_note
from socialminer.web.charts import OTHER, Chart, Mark, Series, series_color, time_chart
from socialminer.web.links import explore_url, links_for, selection_url, story_url

MOST_PEAK_MARKS = 8


def marks_for(selection: Selection, peaks: Sequence[Peak] | None = None) -> list[Mark]:
    """The largest peaks, changes in collection, and the analysts' notes and milestones, by date."""
    peaks = peaks_in(selection) if peaks is None else peaks
    largest = sorted(peaks, key=lambda peak: (peak.usual or 0) - peak.count)[:MOST_PEAK_MARKS]
    milestones = selection.domain.milestones.filter(day__range=(selection.start or date.min, selection.end or date.max))
    marks = [
        *(_mark_of(peak) for peak in largest),
        *(Mark(notice.day, notice.text, "warn") for notice in notices_in(selection)),
        *(Mark(note.day, note.text) for note in notes_in(selection)),
        *(Mark(milestone.day, milestone.name) for milestone in milestones),
    ]
    return sorted(marks, key=lambda mark: mark.day)


def _mark_of(peak: Peak) -> Mark:
    period = Period(peak.start, peak.end) if peak.start < peak.end else None
    return Mark(peak.busiest, peak.sentence, "peak", selection_url("peak", peak.selection), period)


def stacked_chart(
    selection: Selection,
    volume: Volume,
    stories: Sequence[StoryCount] = (),
    *,
    marks: Sequence[Mark] = (),
    picked_out: Sequence[Peak] = (),
    height: int = 280,
) -> Chart | None:
    """These stories and "Other"; with no stories, the selection as one series with these peaks picked out."""
    whole = volume.period
    if whole is None:
        return None
    if not (selection.start or selection.end):  # One article dated 1970 must not squeeze the rest into a corner.
        whole = main_period({level.day: level.count for level in volume.days if level.count}) or whole
    unit = fitting_unit(whole)
    bars = buckets(whole, unit)
    covered = {level.day: level.count for level in volume.days if level.count is not None}

    def series(name: str, part: Selection, counts: Mapping[date, int], url: str = "", color: str = "") -> Series:
        values = [bar.total(counts) if any(day in covered for day in bar) else None for bar in bars]
        return Series(name, values, links_for(part, bars), color, url)

    drawn, rest = [], Counter(covered)
    for row in stories:
        rest.subtract(row.daily)
        drawn.append(series(row.story.name, row.selection, row.daily, url=story_url(selection, row.story.pk)))
    if not stories:
        raised = {day for peak in picked_out for day in Period(peak.start, peak.end)}
        colors = [OTHER if raised.isdisjoint(bar) else series_color(0) for bar in bars] if raised else []
        drawn.append(replace(series("Mentions", selection, covered), bar_colors=colors))
    elif any(rest.values()):
        other = selection.but(other_than=(*selection.other_than, *(row.story.pk for row in stories)))
        drawn.append(series("Other", other, rest, color=OTHER, url=explore_url(other)))

    usual = {level.day: level.usual for level in volume.days if level.usual is not None}
    if usual:
        levels = [round(sum(known), 1) if (known := [usual[d] for d in bar if d in usual]) else None for bar in bars]
        drawn.append(Series("Usual level", levels, color="var(--muted)", dashed=True))
    if note := closing_note(selection.domain, whole.end):
        marks = [*marks, Mark(whole.end, note, "warn")]
    return time_chart(
        f"Mentions by {unit}",
        [unit_start(bar.start, unit) for bar in bars],
        drawn,
        unit=unit,
        marks=[mark for mark in marks if mark.day in whole],
        incomplete=whole.end == selection.domain.today(),
        height=height,
    )


def curve_of(row: StoryCount, period: Period, points: int = 40) -> list[int]:
    """A story's counts over a period, in few enough points for a sparkline."""
    length = min(points, len(period))
    values = [0] * length
    for day, count in row.daily.items():
        if day in period:
            values[(day - period.start).days * length // len(period)] += count
    return values
