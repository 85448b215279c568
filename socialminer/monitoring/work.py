"""Turns what is due into jobs."""

from collections import defaultdict
from datetime import datetime
from zlib import crc32

from django.db.models import Count, Max, Min
from django.utils import timezone

from socialminer.jobs.kinds import FETCH, JobKind
from socialminer.jobs.outages import contained
from socialminer.jobs.requests import JobRequest, request_all
from socialminer.monitoring.allowed import working
from socialminer.monitoring.models import FEED, FetchTask, PollSchedule
from socialminer.monitoring.tracks import due_tracks, queries_of, sync_tracks

_HERE = "socialminer.monitoring"

SEARCH = JobKind("monitoring.search", "Searching", f"{_HERE}.service_polls.poll_service", FETCH)
FEEDS = JobKind("monitoring.feeds", "Reading feeds", f"{_HERE}.feed_polls.poll_feeds", FETCH, urgent=True)
CHECK = JobKind("monitoring.check", "Checking results", f"{_HERE}.fetch_tasks.run_fetch_tasks", FETCH, urgent=True)
READ = JobKind("monitoring.read", "Reading pages", CHECK.handler, FETCH, after=(FEEDS,))
# A link often leads to a result that is waiting for its check, which then saves the visit.
LINK = JobKind("monitoring.link", "Following links", CHECK.handler, FETCH, after=(FEEDS, CHECK))
THREAD = JobKind("monitoring.thread", "Reading replies", CHECK.handler, FETCH, after=(FEEDS,))
BLOGROLL = JobKind("monitoring.blogroll", "Reading blogrolls", CHECK.handler, FETCH, after=(FEEDS, CHECK))
FETCHING = (SEARCH, FEEDS, CHECK, READ, LINK, THREAD, BLOGROLL)

REMOVE = JobKind("monitoring.remove", "Removing a source", "socialminer.corpus.ingest.imports.run_undo")
TIDY = JobKind("monitoring.tidy", "Tidying up", f"{_HERE}.tracks.forget_old_polls", FETCH)
KINDS = (*FETCHING, REMOVE, TIDY)

# A job for each feed would cost more than its poll does; one for all would leave the other workers idle.
FEEDS_PER_JOB = 250
_TASK_JOBS = {kind.name.removeprefix("monitoring."): kind for kind in (CHECK, READ, LINK, THREAD, BLOGROLL)}


def plan() -> None:
    schedules = list(PollSchedule.objects.filter(paused=False, domain__deleted_at=None).select_related("domain__query"))
    if not schedules:
        return
    for schedule in schedules:
        with contained(f"domain={schedule.pk}"):
            if queries_of(schedule) != schedule.queries:
                sync_tracks(schedule)
    now = timezone.now()
    _plan_polls(now)
    _plan_fetch_tasks(now)
    request_all(TIDY, [JobRequest("polls", version=str(now.date()))])


def _plan_polls(now: datetime) -> None:
    searches, blocks = [], defaultdict(list)
    due = due_tracks(now).order_by("pk")
    for pk, domain, kind, *state in due.values_list(
        "pk", "collector__source__domain", "collector__source__kind", "due_at", "query"
    ):
        if kind == FEED:
            blocks[domain, pk // FEEDS_PER_JOB].append((pk, state))
        else:
            searches.append(JobRequest(str(pk), domain, _version(now, state), {"track_id": pk}))
    request_all(SEARCH, searches)
    feeds = [
        JobRequest(f"{domain}:{block}", domain, _version(now, tracks), {"first_id": block * FEEDS_PER_JOB})
        for (domain, block), tracks in blocks.items()
    ]
    request_all(FEEDS, feeds)


def _plan_fetch_tasks(now: datetime) -> None:
    due = FetchTask.objects.filter(working("source"), due_at__lte=now).values_list("source__domain", "kind")
    for domain, kind, *state in due.annotate(Count("pk"), Max("pk"), Min("due_at")):
        request_all(_TASK_JOBS[kind], [JobRequest(str(domain), domain, _version(now, state), {"kind": kind})])


def _version(now: datetime, state: object) -> str:
    """The hour is part of it, so that a job which gave up is asked for again and monitoring never just stops."""
    return f"{now:%Y%m%d%H}:{crc32(repr(state).encode())}"
