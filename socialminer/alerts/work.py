from datetime import timedelta

from django.db.models import Count, Exists, Max, Min, OuterRef, Q, QuerySet
from django.utils import timezone

from socialminer.alerts.calendar import due_period
from socialminer.alerts.models import Delivery, Schedule
from socialminer.corpus.models import Day, Domain
from socialminer.jobs.kinds import FETCH, JobKind
from socialminer.jobs.models import Job
from socialminer.jobs.requests import JobRequest, request_all
from socialminer.monitoring import work as monitoring
from socialminer.reports.work import ANALYSIS

_HERE = "socialminer.alerts"

WATCH = JobKind("alerts.watch", "Looking for alerts", f"{_HERE}.watching.watch_domain", FETCH)
DELIVER = JobKind("alerts.deliver", "Sending messages", f"{_HERE}.delivering.deliver_due", FETCH, urgent=True)
PREPARE = JobKind(
    "alerts.prepare",
    "Preparing a scheduled report",
    f"{_HERE}.schedules.prepare",
    after=(*ANALYSIS, monitoring.SEARCH, monitoring.FEEDS),  # After downtime, collection catches up first.
    optional=True,
)
KINDS = (WATCH, DELIVER, PREPARE)

# Only what happened this lately is news, so that importing history raises nothing.
NEWS = timedelta(days=2)


def due_deliveries() -> QuerySet[Delivery]:
    return Delivery.objects.filter(state__in=Delivery.COMING, due_at__lte=timezone.now())


def plan() -> None:
    now = timezone.now()
    hour = f"{now:%Y%m%d%H}"
    recent = Day.objects.filter(domain=OuterRef("pk"), date__gte=now.date() - NEWS - timedelta(days=1))
    busy = Job.objects.filter(domain_id=OuterRef("pk"), state__in=Job.UNFINISHED, kind__in=[k.name for k in ANALYSIS])
    settled = Domain.objects.filter(Exists(recent) | Q(poll_schedule__paused=False), ~Exists(busy))
    request_all(
        WATCH,
        [
            JobRequest(str(pk), pk, f"{revision}:{hour}:{now.minute // 15}", {"revision": revision})
            for pk, revision in settled.values_list("pk", "revision")
        ],
    )

    schedules = Schedule.objects.filter(domain__deleted_at=None).select_related("domain")
    request_all(
        PREPARE,
        [
            JobRequest(str(schedule.pk), schedule.domain_id, f"{period.end}:{hour}", {"schedule_id": schedule.pk})
            for schedule in schedules
            if (period := due_period(schedule, now)).end > schedule.done_until
        ],
    )

    due = due_deliveries().values_list("domain").annotate(Count("pk"), Max("pk"), Min("due_at"))
    request_all(DELIVER, [JobRequest(str(pk), pk, f"{hour}:{n}:{last}:{first}") for pk, n, last, first in due])
