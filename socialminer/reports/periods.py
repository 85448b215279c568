"""Reporting periods. Whole months step by months, whatever their lengths; any other period steps by its own length."""

from datetime import date, timedelta

from socialminer.corpus.select.periods import Period
from socialminer.wording import until


def month_of(day: date) -> Period:
    return Period(day.replace(day=1), _month_start(day, 1) - timedelta(1))


def stepped(period: Period, steps: int) -> Period | None:
    """None where the calendar ends."""
    try:
        if months := _months_in(period):
            start = _month_start(period.start, steps * months)
            return Period(start, _month_start(start, months) - timedelta(1))
        shift = timedelta(steps * len(period))
        return Period(period.start + shift, period.end + shift)
    except (OverflowError, ValueError):
        return None


def period_name(period: Period) -> str:
    if _months_in(period) == 1:
        return f"{period.start:%B} {period.start.year}"
    return until(period.start, period.end)


def period_noun(period: Period) -> str:
    return {1: "month", 3: "quarter", 12: "year"}.get(_months_in(period)) or {1: "day", 7: "week"}.get(
        len(period), "period"
    )


def _months_in(period: Period) -> int:
    """0 unless it is made of whole months."""
    start, end = period.start, period.end
    is_whole = start.day == 1 and end < date.max and (end + timedelta(1)).day == 1
    return (end.year - start.year) * 12 + end.month - start.month + 1 if is_whole else 0


def _month_start(day: date, months_on: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months_on, 12)
    return date(year, month + 1, 1)
