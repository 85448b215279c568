"""A selection's daily volume beside its usual level."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise

from django.utils import timezone

from socialminer.corpus.selection import Selection

DAY = timedelta(days=1)
# A filtered selection is counted this far beyond its dates, for the days that set its usual level.
CONTEXT = timedelta(days=120)
# A domain that is silent for this long was not being collected; one stray old date leaves such a gap.
SILENCE = timedelta(days=14)


@dataclass(frozen=True)
class DayLevel:
    day: date
    count: int | None  # None where nothing was collected, which is not a quiet day.
    usual: float | None  # For a whole day of this weekday; None where too little is known.
    incomplete: bool = False


@dataclass(frozen=True)
class Raised:
    start: date
    end: date
    count: int
    usual: float | None


@dataclass(frozen=True)
class Volume:
    days: list[DayLevel]  # Every day of the selection that lies within the domain's own period.
    raised: list[Raised]


def volume_of(selection: Selection) -> Volume:
    from socialminer.mining.peaks import read_series

    domain = selection.domain
    everything = Selection(domain).daily_counts()
    if not everything:
        return Volume([], [])
    first, last = min(everything), max(everything)
    start, end = max(selection.start or first, first), min(selection.end or last, last)
    counts = everything
    if selection.but(start=None, end=None) != Selection(domain):
        first, last = max(first, start - CONTEXT), min(last, end + CONTEXT)
        counts = selection.but(start=first, end=last).daily_counts()
    days, silent = list(days_between(first, last)), set(_silent_days(everything))
    series = [None if day in silent else counts.get(day, 0) for day in days]

    now = timezone.localtime(timezone=domain.zone)
    elapsed = (now.hour * 60 + now.minute) / (24 * 60)
    reading = read_series(series, since=max((start - first).days, 0), today=(now.date() - first).days, elapsed=elapsed)
    levels = {
        day: DayLevel(day, count, usual, day == now.date())
        for day, count, usual in zip(days, series, reading.usual, strict=True)
        if start <= day <= end
    }
    raised = []
    for surge in reading.surges:
        if inside := [levels[day] for day in days[surge.first : surge.last + 1] if day in levels]:
            count = sum(level.count or 0 for level in inside)
            whole = len(inside) > surge.last - surge.first
            usual = surge.usual if whole else sum(level.usual or 0 for level in inside)
            raised.append(Raised(inside[0].day, inside[-1].day, count, usual))
    return Volume(list(levels.values()), raised)


def level_on(selection: Selection, day: date) -> DayLevel:
    """One day of a selection against a normal day of the same weekday."""
    days = volume_of(selection.but(start=day, end=day)).days
    return days[0] if days else DayLevel(day, None, None)


def days_between(start: date, end: date) -> Iterator[date]:
    return (start + n * DAY for n in range((end - start).days + 1))


def _silent_days(counts: Mapping[date, int]) -> Iterator[date]:
    for earlier, later in pairwise(counts):
        if later - earlier > SILENCE:
            yield from days_between(earlier + DAY, later - DAY)
