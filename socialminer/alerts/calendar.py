"""When a schedule is due."""

from datetime import date, datetime, time, timedelta

from socialminer.alerts.models import Schedule
from socialminer.corpus.select.periods import Period
from socialminer.reports.periods import month_of


def due_period(schedule: Schedule, now: datetime) -> Period:
    """The latest whole day, week (from Monday) or month whose sending time has come."""
    local = now.astimezone(schedule.domain.zone)
    today = local.date() - timedelta(days=local.hour < schedule.hour)
    return _period_of(schedule, _period_of(schedule, today).start - timedelta(days=1))


def next_sending(schedule: Schedule) -> datetime:
    coming = _period_of(schedule, schedule.done_until + timedelta(days=1))
    return datetime.combine(coming.end + timedelta(days=1), time(schedule.hour), schedule.domain.zone)


def _period_of(schedule: Schedule, day: date) -> Period:
    if schedule.cadence == Schedule.Cadence.MONTHLY:
        return month_of(day)
    if schedule.cadence == Schedule.Cadence.WEEKLY:
        monday = day - timedelta(days=day.weekday())
        return Period(monday, monday + timedelta(days=6))
    return Period(day, day)
