"""The usual level of each of a selection's days, and the days that rise far above it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta

from django.utils import timezone

from socialminer.analysis.volume.coverage import DailyReach, reach_of
from socialminer.corpus.select.periods import Period
from socialminer.corpus.select.request_cache import cached_per_request
from socialminer.corpus.select.selection import Selection

# A filtered selection is counted this far beyond its dates, for the days that set its usual level.
CONTEXT = timedelta(days=120)


@dataclass(frozen=True)
class RaisedPeriod:
    start: date
    end: date
    usual: float | None
    busiest: date

    @staticmethod
    def of(days: Period, counts: Mapping[date, int], usual: float | None) -> "RaisedPeriod":
        return RaisedPeriod(days.start, days.end, usual, max(days, key=lambda day: counts.get(day, 0)))


@dataclass(frozen=True)
class Levels:
    usual: dict[date, float] = field(default_factory=dict)  # Days on which too little is known are left out.
    raised: list[RaisedPeriod] = field(default_factory=list)


@cached_per_request
def levels_of(selection: Selection) -> Levels:
    reach, levels = reach_of(selection), Levels()
    whole = reach.period
    wanted = whole and whole.within(selection.start, selection.end)
    if whole is None or wanted is None:
        return levels
    counts = reach.totals
    if not selection.has_only_dates():
        whole = Period(max(whole.start, wanted.start - CONTEXT), min(whole.end, wanted.end + CONTEXT))
        counts = selection.but(start=whole.start, end=whole.end).daily_counts()

    starts = [whole.start, *(day for day in reach.fresh_starts() if whole.start < day <= whole.end)]
    for start, end in zip(starts, [*(day - timedelta(1) for day in starts[1:]), whole.end], strict=True):
        if start <= wanted.end and wanted.start <= end:
            _judge(levels, selection, Period(start, end), wanted, counts, reach)
    return levels


def _judge(
    levels: Levels, selection: Selection, comparable: Period, wanted: Period, counts: dict[date, int], reach: DailyReach
) -> None:
    """Add the wanted days of a period whose days can be compared with each other."""
    from socialminer.mining.peaks import read_series

    days, now = list(comparable), timezone.localtime(timezone=selection.domain.zone)
    collected = reach.collected(counts, comparable)
    reading = read_series(
        [collected.get(day) for day in days],
        since=max((wanted.start - comparable.start).days, 0),
        until=(wanted.end + CONTEXT - comparable.start).days,
        today=(now.date() - comparable.start).days,
        elapsed=(now.hour * 60 + now.minute) / (24 * 60),
        short=[position for position, day in enumerate(days) if reach.is_short(day)],
    )
    found = zip(days, reading.usual, strict=True)
    levels.usual.update((day, usual) for day, usual in found if usual is not None and day in wanted)
    for surge in reading.surges:
        span = Period(days[surge.first], days[surge.last])
        if inside := span.within(wanted.start, wanted.end):
            usual = surge.usual if inside == span else sum(levels.usual.get(day, 0) for day in inside)
            levels.raised.append(RaisedPeriod.of(inside, counts, usual))
