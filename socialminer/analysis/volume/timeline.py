"""A selection's volume as bars. `coverage` judges each day, `build_timeline` makes the bars, and others show them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date

from socialminer.analysis.volume.coverage import reach_of
from socialminer.analysis.volume.usual_level import levels_of
from socialminer.corpus.select.periods import Period, buckets, fitting_unit, main_period, unit_start
from socialminer.corpus.select.selection import Selection


@dataclass(frozen=True)
class TimeBar(Period):
    count: int | None  # None is a blank: nothing was collected, which is not a quiet day.
    usual: float | None  # Over the collected days, each taken whole.
    capped: bool  # A source was read only in part, so the count is "at least".
    incomplete: bool  # It is still filling.


@dataclass(frozen=True)
class Timeline:
    selection: Selection
    unit: str
    bars: list[TimeBar]
    whole: TimeBar  # All its days as one.
    collected: dict[date, int]  # The count of each day that is not blank.
    capped_days: list[date]

    def values(self, part: Mapping[date, int] | None = None) -> list[int | None]:
        """For each bar, its count, or that of a part of the selection, such as a story, given by day."""
        if part is None:
            return [bar.count for bar in self.bars]
        return [bar.total(part) or (None if bar.count is None else 0) for bar in self.bars]

    def values_without(self, parts: Iterable[Mapping[date, int]]) -> list[int | None]:
        rest = Counter(self.collected)
        for part in parts:
            rest.subtract(part)
        return self.values(rest)

    def usual_line(self) -> list[float | None]:
        """Empty where there are too few points for a line."""
        levels = [None if bar.usual is None else round(bar.usual, 1) for bar in self.bars]
        return levels if sum(map(bool, levels)) > 1 else []


def build_timeline(selection: Selection, period: Period, unit: str = "", *, with_usual: bool = False) -> Timeline:
    """Bars over a period that lies within the selection's dates. Usual levels are slow to find for many years."""
    reach, today = reach_of(selection), selection.domain.today()
    unit = fitting_unit(period, unit)
    collected = reach.collected(selection.daily_counts(), period)
    capped_days = {day for day in collected if reach.is_capped(day)}
    usual = levels_of(selection).usual if with_usual else {}
    filling = unit_start(today, unit) if today <= (selection.end or today) else None

    def bar(span: Period) -> TimeBar:
        days = [day for day in span if day in collected]
        # A level for only some of the days would make their count look high.
        has_usual = days and all(day in usual for day in days)
        return TimeBar(
            span.start,
            span.end,
            count=sum(collected[day] for day in days) if days else None,
            usual=sum(usual[day] for day in days) if has_usual else None,
            capped=not capped_days.isdisjoint(days),
            incomplete=unit_start(span.end, unit) == filling,
        )

    bars = [bar(span) for span in buckets(period, unit)]
    return Timeline(selection, unit, bars, bar(period), collected, sorted(capped_days))


def timeline_of(selection: Selection, unit: str = "", *, with_usual: bool = False) -> Timeline | None:
    """Over its `days_to_draw`, if it has any."""
    period = days_to_draw(selection)
    return build_timeline(selection, period, unit, with_usual=with_usual) if period else None


def bar_on(selection: Selection, day: date) -> TimeBar:
    """One of a selection's days, beside a usual day of that weekday."""
    return build_timeline(selection, Period(day, day), with_usual=True).whole


def days_to_draw(*selections: Selection) -> Period | None:
    """The days that the domain holds or has read, within the dates that the selections share.

    Where a date is left open, one article dated 1970 must not squeeze the rest into a corner.
    """
    first, reach = selections[0], reach_of(selections[0])
    held = {day: count for selection in selections for day, count in selection.daily_counts().items()}
    if reach.period:
        held = {reach.period.start: 0, reach.period.end: 0} | held | reach.totals
    main = main_period(held)
    if main is None:
        return None
    return Period(min(held), max(held)).within(first.start or main.start, first.end or main.end)
