"""Who holds a job. Every change of hands is one conditional UPDATE, so its row count decides."""

import os
import socket
import threading
import time
import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import psutil
from django.db import transaction
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, When
from django.utils import timezone

from socialminer.jobs.kinds import JobKind, blockers_of
from socialminer.jobs.models import Job

LEASE = timedelta(seconds=90)
MAX_FAILURES = 3
MAX_DEATHS = 5
RETRY_DELAY = timedelta(seconds=2)
PROGRESS_INTERVAL_SECONDS = 1  # On SQLite, each report waits for whatever another job is writing.

# Set when the process is shutting down. Long jobs give way the next time they report progress.
stopping = threading.Event()


class Stopping(Exception):
    """The process is shutting down, and the job goes back to wait."""


class LeaseLost(Exception):
    """The job expired, or was removed with its domain, so this worker may publish nothing."""


class Assignment:
    """A job in the hands of this worker."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.is_dropped = False  # Nobody works on it any more, but the database could not be told.
        self._reported_at = time.monotonic()

    @property
    def domain_id(self) -> int:
        """For the kinds of job that always belong to a domain."""
        assert self.job.domain_id is not None
        return self.job.domain_id

    def report(self, done: int, total: int = 0) -> None:
        if stopping.is_set():
            raise Stopping
        if time.monotonic() - self._reported_at >= PROGRESS_INTERVAL_SECONDS:
            self._reported_at = time.monotonic()
            self.renew(done=done, total=total)

    @contextmanager
    def publishing(self) -> Iterator[None]:
        """A transaction that only the holder of the lease can open."""
        with transaction.atomic():
            self.renew()
            yield

    def renew(self, **fields: int) -> None:
        if not self._row().update(leased_until=timezone.now() + LEASE, **fields):
            raise LeaseLost

    def is_current(self) -> bool:
        return self._row().exists()

    def succeed(self, result: Any) -> None:
        self._release(Job.State.DONE, result=result, error="")

    def fail(self, error: str, *, permanent: bool) -> None:
        failures = self.job.failures + 1
        state = Job.State.FAILED if permanent or failures >= MAX_FAILURES else Job.State.WAITING
        self._release(state, error=error, failures=failures, not_before=timezone.now() + RETRY_DELAY * failures)

    def hand_back(self) -> None:
        """A stop that is not the job's fault, and does not count against it."""
        self._release(Job.State.WAITING)

    def _release(self, state: str, **fields: Any) -> None:
        finished_at = None if state == Job.State.WAITING else timezone.now()
        unchanged = self._row().filter(version=self.job.version)
        try:
            if not unchanged.update(state=state, lease="", finished_at=finished_at, **fields):
                self._row().update(state=Job.State.WAITING, lease="")
        except BaseException:
            self.is_dropped = True
            raise
        _held.pop(self.job.lease, None)

    def _row(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, lease=self.job.lease)


# By lease: what this process has claimed and not yet released.
_held: dict[str, Assignment] = {}


def holds_any(kinds: Iterable[JobKind]) -> bool:
    return not {kind.name for kind in kinds}.isdisjoint(held.job.kind for held in list(_held.values()))


def claimable(kinds: Iterable[JobKind], jobs: QuerySet[Job]) -> QuerySet[Job]:
    return jobs.filter(_has_its_turn(kinds), state=Job.State.WAITING, not_before__lte=timezone.now())


def _has_its_turn(kinds: Iterable[JobKind]) -> Q:
    waiting_for = defaultdict(list)
    for kind in kinds:
        waiting_for[blockers_of(kind), frozenset(kind.after)].append(kind.name)
    ready = Q(pk__in=[])
    for (blockers, earlier), names in waiting_for.items():
        blocking = Q(state__in=Job.UNFINISHED, kind__in=[kind.name for kind in blockers])
        ahead = Job.objects.filter(blocking | Q(state=Job.State.RUNNING, kind__in=[kind.name for kind in earlier]))
        ready |= Q(~Exists(ahead.filter(domain_id=OuterRef("domain_id"))), kind__in=names)
    return ready


def claim(kinds: list[JobKind], jobs: QuerySet[Job]) -> Assignment | None:
    # The condition for a kind's turn is slow to build, so it is built only for those that wait.
    waiting = set(jobs.filter(state=Job.State.WAITING).values_list("kind", flat=True).distinct())
    kinds = [kind for kind in kinds if kind.name in waiting]
    urgency = Case(When(kind__in=[kind.name for kind in kinds if kind.urgent], then=0), default=1)
    next_up = claimable(kinds, jobs).order_by(urgency, "requested_at", "pk").values_list("pk", "kind")
    while candidates := list(next_up[:10]):
        for pk, name in candidates:
            if assignment := _take(pk, [kind for kind in kinds if kind.name == name]):
                return assignment
    return None


def _take(pk: int, kinds: list[JobKind]) -> Assignment | None:
    lease = uuid.uuid4().hex
    try:
        # One transaction, so that no other thread sees the lease before `_held` has it.
        with transaction.atomic():
            if not Job.objects.filter(pk=pk, state=Job.State.WAITING).update(
                state=Job.State.RUNNING,
                lease=lease,
                leased_until=timezone.now() + LEASE,
                worker_host=socket.gethostname(),
                worker_pid=os.getpid(),
            ):
                return None
            # A planner may have put other jobs ahead of it since it was picked.
            job = Job.objects.filter(_has_its_turn(kinds), pk=pk).first()
            if job is None:
                transaction.set_rollback(True)
                return None
            _held[lease] = Assignment(job)
    except BaseException:
        _held.pop(lease, None)
        raise
    return _held[lease]


def free_abandoned() -> None:
    """Take jobs back from workers whose lease has run out, and at once from dead processes of this machine."""
    for assignment in [held for held in list(_held.values()) if held.is_dropped]:
        assignment.hand_back()
    now = timezone.now()
    for job in Job.objects.filter(state=Job.State.RUNNING).defer("arguments", "result"):
        if (job.leased_until and job.leased_until < now) or _has_died(job):
            deaths = job.deaths + 1
            outcome: dict[str, Any] = {"state": Job.State.WAITING}
            if deaths >= MAX_DEATHS:
                error = f"Its worker stopped {deaths} times before finishing. It may have run out of memory."
                outcome = {"state": Job.State.FAILED, "error": error, "finished_at": now}
            Job.objects.filter(pk=job.pk, lease=job.lease).update(lease="", deaths=deaths, **outcome)


def _has_died(job: Job) -> bool:
    if job.worker_host != socket.gethostname():
        return False
    if job.worker_pid == os.getpid():  # A restarted container gives its process the same number again.
        return job.lease not in _held
    try:
        return psutil.Process(job.worker_pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
