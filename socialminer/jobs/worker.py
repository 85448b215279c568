"""Doing the work: the same loop serves Celery workers and commands."""

import logging
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.db import DatabaseError, connection
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from socialminer.errors import UserError
from socialminer.jobs.kinds import COMPUTE, JobKind, all_kinds, blockers_of, planners
from socialminer.jobs.leases import LEASE, Assignment, LeaseLost, Stopping, claim, free_abandoned, stopping
from socialminer.jobs.models import Job
from socialminer.jobs.outages import contained, outage_of

log = logging.getLogger(__name__)


def plan() -> None:
    """Free what was abandoned, and let every app ask for what it needs."""
    free_abandoned()
    for planner in planners():
        with contained(f"planner={planner.__module__}"):
            planner()


def drain(kinds: list[JobKind], jobs: QuerySet[Job]) -> int:
    """Run jobs until none is ready, and say how many."""
    count = 0
    while not stopping.is_set() and (assignment := claim(kinds, jobs)):
        execute(assignment)
        count += 1
    return count


def analysis_kinds(also: Collection[JobKind] = ()) -> list[JobKind]:
    """What a command waits for. Fetching and optional jobs are left to the server unless they are named in `also`."""
    return [kind for kind in all_kinds().values() if kind in also or (kind.queue == COMPUTE and not kind.optional)]


def work_off(domain_id: int, also: Collection[JobKind] = ()) -> list[Job]:
    """Finish a domain's analysis in this process, beside any other worker, and return the jobs that failed."""
    return finish(analysis_kinds(also), Job.objects.filter(domain_id=domain_id))


def finish(kinds: list[JobKind], jobs: QuerySet[Job]) -> list[Job]:
    """Run or wait for these jobs, and those that follow from them, and return the ones that failed."""
    ours = jobs.filter(kind__in=[kind.name for kind in kinds])
    blockers = list({blocker for kind in kinds for blocker in blockers_of(kind)})
    in_the_way = Job.objects.filter(domain_id__in=ours.filter(state=Job.State.WAITING).values("domain_id"))
    while True:
        # Looking before planning means that a job which another worker ends just now still gets its successors.
        was_idle = not _pending(ours)
        plan()
        if drain(kinds, ours) or drain(blockers, in_the_way):
            continue
        if was_idle and not _pending(ours):
            return list(ours.filter(state=Job.State.FAILED).order_by("pk"))
        time.sleep(0.05)


def execute(assignment: Assignment) -> None:
    """Raises only when the database or the disk has given out, which is no fault of the job's."""
    job, started = assignment.job, time.monotonic()
    try:
        with _heartbeat(assignment):
            result = import_string(all_kinds()[job.kind].handler)(assignment, **job.arguments)
    except (LeaseLost, Stopping):
        assignment.hand_back()
    except UserError as error:
        assignment.fail(str(error), permanent=True)
    except BaseException as error:
        if not isinstance(error, Exception) or outage_of(error):
            assignment.hand_back()
            raise
        if assignment.is_current():
            log.exception("job=%s kind=%s domain=%s outcome=error", job.pk, job.kind, job.domain_id)
        # The message may quote an address or a key, so only the log has it.
        assignment.fail(f"An unexpected error ({type(error).__name__}) stopped it; the log has more.", permanent=False)
    else:
        assignment.succeed(result)
        seconds = time.monotonic() - started
        log.info("job=%s kind=%s domain=%s outcome=done seconds=%.2f", job.pk, job.kind, job.domain_id, seconds)


def _pending(jobs: QuerySet[Job]) -> bool:
    """Jobs scheduled for later do not count, but those about to be retried do."""
    due = Q(not_before__lte=timezone.now()) | Q(failures__gt=0)
    return jobs.filter(due, state__in=Job.UNFINISHED).exists()


@contextmanager
def _heartbeat(assignment: Assignment) -> Iterator[None]:
    ended = threading.Event()

    def beat() -> None:
        while not ended.wait(LEASE.total_seconds() / 4):
            try:
                assignment.renew()
            except LeaseLost:
                return
            except DatabaseError:
                log.warning("job=%s could not renew its lease", assignment.job.pk)
            finally:
                connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
