"""Who holds a job. Every change of hands is one conditional UPDATE, so its row count decides."""

import os
import socket
import threading
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import psutil
from django.db import transaction
from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, When
from django.utils import timezone

from socialminer.jobs.kinds import JobKind
from socialminer.jobs.models import Job

LEASE = timedelta(seconds=90)
MAX_ATTEMPTS = 3
RETRY_DELAY = timedelta(seconds=2)
PROGRESS_INTERVAL_SECONDS = 0.25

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
        self._reported_at = time.monotonic()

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
        if not self._held().update(leased_until=timezone.now() + LEASE, **fields):
            raise LeaseLost

    def succeed(self, result: Any) -> None:
        self._release(Job.State.DONE, result=result, error="")

    def fail(self, error: str, *, permanent: bool) -> None:
        if permanent or self.job.attempts >= MAX_ATTEMPTS:
            self._release(Job.State.FAILED, error=error)
        else:
            self._release(Job.State.WAITING, error=error, not_before=timezone.now() + RETRY_DELAY * self.job.attempts)

    def hand_back(self) -> None:
        """An orderly stop, which does not count as an attempt."""
        self._release(Job.State.WAITING, attempts=self.job.attempts - 1)

    def _release(self, state: str, **fields: Any) -> None:
        finished_at = None if state == Job.State.WAITING else timezone.now()
        unchanged = self._held().filter(version=self.job.version)
        if not unchanged.update(state=state, lease="", finished_at=finished_at, **fields):
            self._held().update(state=Job.State.WAITING, lease="")

    def _held(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, lease=self.job.lease)


def claimable(kinds: Iterable[JobKind], jobs: QuerySet[Job]) -> QuerySet[Job]:
    ready = Q(pk__in=[])
    for kind in kinds:
        condition = Q(kind=kind.name)
        if kind.after:
            earlier = Job.objects.filter(state__in=Job.UNFINISHED, kind__in=[other.name for other in kind.after])
            condition &= ~Exists(earlier.filter(domain_id=OuterRef("domain_id")))
        ready |= condition
    return jobs.filter(ready, state=Job.State.WAITING, not_before__lte=timezone.now())


def claim(kinds: list[JobKind], jobs: QuerySet[Job]) -> Assignment | None:
    urgency = Case(When(kind__in=[kind.name for kind in kinds if kind.urgent], then=0), default=1)
    next_up = claimable(kinds, jobs).order_by(urgency, "requested_at", "pk").values_list("pk", flat=True)
    while candidates := list(next_up[:10]):
        for pk in candidates:
            lease = uuid.uuid4().hex
            Job.objects.filter(pk=pk, state=Job.State.WAITING).update(
                state=Job.State.RUNNING,
                lease=lease,
                leased_until=timezone.now() + LEASE,
                worker_host=socket.gethostname(),
                worker_pid=os.getpid(),
                attempts=F("attempts") + 1,
            )
            if job := Job.objects.filter(pk=pk, lease=lease).first():
                return Assignment(job)
    return None


def free_abandoned() -> None:
    """Take jobs back from workers whose lease has run out, and at once from dead processes of this machine."""
    host, now = socket.gethostname(), timezone.now()
    for job in Job.objects.filter(state=Job.State.RUNNING):
        expired = job.leased_until is not None and job.leased_until < now
        if expired or (job.worker_host == host and not _is_alive(job.worker_pid)):
            error = f"Its worker stopped {job.attempts} times before finishing. It may have run out of memory."
            gives_up = job.attempts >= MAX_ATTEMPTS
            Job.objects.filter(pk=job.pk, lease=job.lease).update(
                state=Job.State.FAILED if gives_up else Job.State.WAITING,
                lease="",
                error=error if gives_up else "",
                finished_at=now if gives_up else None,
            )


def _is_alive(pid: int | None) -> bool:
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
