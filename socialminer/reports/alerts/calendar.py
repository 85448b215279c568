"""When a routine is due."""

from datetime import date, datetime, time, timedelta

from socialminer.corpus.periods import Period
from socialminer.reports.alerts.models import Routine
from socialminer.reports.periods import month_of


def due_period(routine: Routine, now: datetime) -> Period:
    """The latest whole day, week (from Monday) or month whose sending time has come."""
    local = now.astimezone(routine.domain.zone)
    today = local.date() - timedelta(days=local.hour < routine.hour)
    return _period_of(routine, _period_of(routine, today).start - timedelta(days=1))


def next_sending(routine: Routine) -> datetime:
    coming = _period_of(routine, routine.done_until + timedelta(days=1))
    return datetime.combine(coming.end + timedelta(days=1), time(routine.hour), routine.domain.zone)


def _period_of(routine: Routine, day: date) -> Period:
    if routine.cadence == Routine.Cadence.MONTHLY:
        return month_of(day)
    if routine.cadence == Routine.Cadence.WEEKLY:
        monday = day - timedelta(days=day.weekday())
        return Period(monday, monday + timedelta(days=6))
    return Period(day, day)
