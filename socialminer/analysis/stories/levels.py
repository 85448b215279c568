"""A selection's daily volume beside its usual level."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta

from django.utils import timezone

from socialminer.analysis.stories.reach import Reach, reach_of
from socialminer.corpus.periods import Period
from socialminer.corpus.selection import Selection

# A filtered selection is counted this far beyond its dates, for the days that set its usual level.
CONTEXT = timedelta(days=120)


@dataclass(frozen=True)
class DayLevel:
    day: date
    count: int | None  # None where nothing was collected, which is not a quiet day.
    usual: float | None  # For a whole day of this weekday; None where too little is known.
    incomplete: bool = False
    capped: bool = False  # A source was read only in part, so the count is "at least".


@dataclass(frozen=True)
class Raised:
    start: date
    end: date
    count: int
    usual: float | None
    busiest: date

    @staticmethod
    def of(days: list[DayLevel], usual: float | None) -> "Raised":
        busiest = max(days, key=lambda level: level.count or 0).day
        return Raised(days[0].day, days[-1].day, sum(level.count or 0 for level in days), usual, busiest)


@dataclass(frozen=True)
class Volume:
    days: list[DayLevel] = field(default_factory=list)  # The selection's days that lie within the domain's own period.
    raised: list[Raised] = field(default_factory=list)

    @property
    def period(self) -> Period | None:
        return Period(self.days[0].day, self.days[-1].day) if self.days else None


def volume_of(selection: Selection, reach: Reach | None = None) -> Volume:
    reach = reach or reach_of(selection)
    whole, wanted, volume = reach.period, _within(selection, reach.period), Volume()
    if whole is None or wanted is None:
        return volume
    counts = reach.totals
    if selection.without("start", "end") != Selection(selection.domain):
        whole = Period(max(whole.start, wanted.start - CONTEXT), min(whole.end, wanted.end + CONTEXT))
        counts = selection.but(start=whole.start, end=whole.end).daily_counts()

    starts = [whole.start, *(day for day in reach.fresh_starts() if whole.start < day <= whole.end)]
    for start, end in zip(starts, [*(day - timedelta(1) for day in starts[1:]), whole.end], strict=True):
        if start <= wanted.end and wanted.start <= end:
            _judge(volume, selection, Period(start, end), wanted, counts, reach)
    return volume


def plain_volume(selection: Selection, counts: Mapping[date, int]) -> Volume:
    """From the selection's daily counts, without usual levels, which cost much over a long period."""
    reach = reach_of(selection)
    days = _within(selection, reach.period) or ()
    return Volume([DayLevel(day, counts.get(day, None if reach.is_blank(day) else 0), None) for day in days])


def _within(selection: Selection, whole: Period | None) -> Period | None:
    if whole is None:
        return None
    start, end = max(selection.start or whole.start, whole.start), min(selection.end or whole.end, whole.end)
    return Period(start, end) if start <= end else None


def level_on(selection: Selection, day: date) -> DayLevel:
    """One day of a selection against a normal day of the same weekday."""
    days = volume_of(selection.but(start=day, end=day)).days
    return days[0] if days else DayLevel(day, None, None)


def _judge(
    volume: Volume, selection: Selection, comparable: Period, wanted: Period, counts: dict[date, int], reach: Reach
) -> None:
    """Add the wanted days of a period whose days can be compared with each other."""
    from socialminer.mining.peaks import read_series

    days, now = list(comparable), timezone.localtime(timezone=selection.domain.zone)
    series = [counts.get(day, None if reach.is_blank(day) else 0) for day in days]
    reading = read_series(
        series,
        since=max((wanted.start - comparable.start).days, 0),
        until=(wanted.end + CONTEXT - comparable.start).days,
        today=(now.date() - comparable.start).days,
        elapsed=(now.hour * 60 + now.minute) / (24 * 60),
        short=[position for position, day in enumerate(days) if reach.is_short(day)],
    )
    levels = {
        day: DayLevel(day, count, usual, day == now.date(), count is not None and reach.is_capped(day))
        for day, count, usual in zip(days, series, reading.usual, strict=True)
        if day in wanted
    }
    volume.days.extend(levels.values())
    for surge in reading.surges:
        if inside := [levels[day] for day in days[surge.first : surge.last + 1] if day in levels]:
            is_whole = len(inside) > surge.last - surge.first
            usual = surge.usual if is_whole else sum(level.usual or 0 for level in inside)
            volume.raised.append(Raised.of(inside, usual))
