"""Asking for a report to be written or frozen in the background."""

import secrets
from pathlib import Path
from typing import Any

from django.db.models import QuerySet

from socialminer.accounts.models import User
from socialminer.corpus.models import Domain
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError
from socialminer.jobs.kinds import JobKind
from socialminer.jobs.models import Job
from socialminer.jobs.requests import JobRequest, request
from socialminer.reports.models import FrozenReport, Layout
from socialminer.reports.work import ANALYSIS, FREEZE, KINDS, RENDER, download_folder

MOST_WAITING = 20  # For each domain.


def request_file(selection: Selection, format_name: str, layout: Layout | None = None, by: User | None = None) -> Job:
    selection.count()  # A search that is too slow is refused here, since a job would run it to its end.
    arguments = {"format_name": format_name, "params": selection.params(), "layout_id": layout and layout.pk}
    return _request(RENDER, selection.domain, arguments, by)


def request_frozen_file(frozen: FrozenReport, format_name: str, by: User | None = None) -> Job:
    return _request(RENDER, frozen.domain, {"format_name": format_name, "frozen_id": frozen.pk}, by)


def request_freezing(selection: Selection, layout: Layout | None, by: User | None) -> Job:
    """The job's result has the frozen report's id under "frozen"."""
    selection.count()  # As in `request_file`.
    arguments = {"params": selection.params(), "layout_id": layout and layout.pk, "user_id": by and by.pk}
    return _request(FREEZE, selection.domain, arguments, by)


def report_jobs(domain_id: int) -> QuerySet[Job]:
    return Job.objects.filter(domain_id=domain_id, kind__in=[kind.name for kind in KINDS])


def is_being_analysed(domain: Domain) -> bool:
    kinds = [kind.name for kind in ANALYSIS]
    return Job.objects.filter(domain_id=domain.pk, kind__in=kinds, state__in=Job.UNFINISHED).exists()


def path_of(job: Job) -> Path:
    """Where the job's file is. Its name for the user is in the result, under "name"."""
    return download_folder() / f"{job.domain_id}-{job.key}"


def discard_downloads(domain_id: int) -> None:
    report_jobs(domain_id).filter(kind=RENDER.name).delete()
    for path in download_folder().glob(f"{domain_id}-*"):
        path.unlink(missing_ok=True)


def _request(kind: JobKind, domain: Domain, arguments: dict[str, Any], by: User | None) -> Job:
    """A second click joins the first. Another person gets a job of their own, which only they can cancel."""
    user_id = by.pk if by else None
    waiting = list(report_jobs(domain.pk).filter(state__in=Job.UNFINISHED))
    wanted = (kind.name, arguments, user_id)
    if same := next((job for job in waiting if (job.kind, job.arguments, job.user_id) == wanted), None):
        return same
    if len(waiting) >= MOST_WAITING:
        raise UserError(f"{MOST_WAITING} reports are being written for this domain; try again when they are done.")
    return request(kind, JobRequest(secrets.token_hex(12), domain.pk, arguments=arguments, user_id=user_id))
