"""Asking for work."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Case, F, QuerySet, Value, When
from django.utils import timezone

from socialminer.errors import UserError
from socialminer.jobs.kinds import JobKind, all_kinds
from socialminer.jobs.models import Job

# Set by a process that can reach the broker. Commands leave it empty, and so never load Celery.
wakers: list[Callable[[], None]] = []


@dataclass(frozen=True)
class JobRequest:
    key: str
    domain_id: int | None = None
    version: str = ""
    arguments: dict[str, Any] = field(default_factory=dict)
    not_before: datetime | None = None
    user_id: int | None = None


def request(kind: JobKind, wanted: JobRequest) -> Job:
    """Ask for one job on a user's behalf. Nothing happens if that version was asked for before."""
    request_all(kind, [wanted])
    wake()
    return Job.objects.get(kind=kind.name, key=wanted.key)


def request_all(kind: JobKind, wanted: Iterable[JobRequest]) -> None:
    """For planners: one read, and no write, when every version was asked for before."""
    by_key = {want.key: want for want in wanted}
    if not by_key:
        return
    known = dict(Job.objects.filter(kind=kind.name, key__in=by_key).values_list("key", "version"))
    fresh = [want for key, want in by_key.items() if known.get(key) != want.version]
    if not fresh:
        return
    now = timezone.now()
    with transaction.atomic():
        new = [Job(kind=kind.name, key=want.key, **_fields(want, now)) for want in fresh if want.key not in known]
        Job.objects.bulk_create(new, ignore_conflicts=True)
        for want in fresh:
            if want.key in known:
                outdated = Job.objects.filter(kind=kind.name, key=want.key).exclude(version=want.version)
                _wait_again(outdated, **_fields(want, now))


def retry(jobs: QuerySet[Job]) -> int:
    """Like `dismiss` and `cancel`, it says how many jobs it applied to."""
    now = timezone.now()
    return _wait_again(jobs.filter(state=Job.State.FAILED), requested_at=now, not_before=now)


def dismiss(jobs: QuerySet[Job]) -> int:
    """The rows stay, or a planner would ask for the same work at once."""
    return jobs.filter(state=Job.State.FAILED, dismissed=False).update(dismissed=True)


def cancel(jobs: QuerySet[Job]) -> int:
    """A running job loses its lease, so it publishes nothing more. `retry` takes it up again."""
    unfinished = jobs.filter(state__in=Job.UNFINISHED)
    if unfinished.filter(kind__in=[name for name, kind in all_kinds().items() if kind.exclusive]).exists():
        raise UserError("Erasing and deleting cannot be cancelled. An owner can bring a deleted domain back.")
    return unfinished.update(state=Job.State.FAILED, lease="", error="It was cancelled.", finished_at=timezone.now())


def interrupt(jobs: QuerySet[Job]) -> None:
    """Running jobs lose their leases and go back to wait, so that they publish nothing of what they have read."""
    jobs.filter(state=Job.State.RUNNING).update(state=Job.State.WAITING, lease="")


def wake() -> None:
    """Have the planners and workers look now, or as soon as the open transaction commits."""
    for waker in wakers:
        transaction.on_commit(waker, robust=True)


def _fields(want: JobRequest, now: datetime) -> dict[str, Any]:
    return {
        "domain_id": want.domain_id,
        "version": want.version,
        "arguments": want.arguments,
        "user_id": want.user_id,
        "requested_at": now,
        "not_before": want.not_before or now,
    }


def _wait_again(jobs: QuerySet[Job], **fields: Any) -> int:
    # A running job keeps its lease, and goes back to waiting when it ends and finds that its version has moved.
    state = Case(When(state=Job.State.RUNNING, then=F("state")), default=Value(Job.State.WAITING))
    return jobs.update(
        state=state, failures=0, deaths=0, done=0, total=0, error="", dismissed=False, finished_at=None, **fields
    )
