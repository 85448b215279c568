"""Days gathered into weeks and months."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise

UNITS = ("day", "week", "month")
_DAYS_IN = {"day": 1, "week": 7, "month": 30}
_COMFORTABLE_BARS, _MOST_BARS = 200, 1500


@dataclass(frozen=True)
class Period:
    start: date
    end: date  # Inclusive.

    def __len__(self) -> int:
        return (self.end - self.start).days + 1

    def __iter__(self) -> Iterator[date]:
        return map(date.fromordinal, range(self.start.toordinal(), self.end.toordinal() + 1))

    def __contains__(self, day: date) -> bool:
        return self.start <= day <= self.end

    def total(self, counts: Mapping[date, int]) -> int:
        return sum(counts.get(day, 0) for day in self)

    def within(self, start: date | None, end: date | None) -> "Period | None":
        """Its days between these dates, of which either may be left open. None if there are none."""
        start, end = max(start or self.start, self.start), min(end or self.end, self.end)
        return Period(start, end) if start <= end else None

    def before(self) -> "Period":
        """The period of the same length that ends the day before this one starts."""
        last = max(self.start.toordinal() - 1, 1)
        return Period(date.fromordinal(max(last - len(self) + 1, 1)), date.fromordinal(last))


def unit_start(day: date, unit: str) -> date:
    """Weeks start on Monday."""
    return day.replace(day=1) if unit == "month" else day - timedelta(day.weekday()) if unit == "week" else day


def units_for(period: Period) -> list[str]:
    """The units in which the period can be drawn."""
    return [unit for unit in UNITS if len(period) <= _MOST_BARS * _DAYS_IN[unit] or unit == "month"]


def fitting_unit(period: Period, wanted: str = "") -> str:
    if wanted in units_for(period):
        return wanted
    return next((unit for unit in UNITS if len(period) <= _COMFORTABLE_BARS * _DAYS_IN[unit]), "month")


def buckets(period: Period, unit: str) -> list[Period]:
    """Its days, weeks or months. The first and last are cut to the period, so that they count nothing outside it."""
    starts = [day for day in period if day == period.start or day == unit_start(day, unit)]
    ends = [*(start - timedelta(1) for start in starts[1:]), period.end]
    return list(map(Period, starts, ends))


def main_period(counts: Mapping[date, int]) -> Period | None:
    """From the first day with a count to the last, less outliers: under 1% of the whole, over a year from the rest."""
    days, allowance = sorted(counts), max(sum(counts.values()) // 100, 1)

    def edge(ordered: list[date]) -> date:
        found, passed = ordered[0], 0
        for day, following in pairwise(ordered):
            passed += counts[day]
            if passed > allowance:
                break
            if abs((following - day).days) > 366:
                found = following
        return found

    if not days:
        return None
    return (
        Period(edge(days), edge(days[::-1]))
        if len(days) > 2 and edge(days) <= edge(days[::-1])
        else Period(days[0], days[-1])
    )
