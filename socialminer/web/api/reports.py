"""Reports, which are written by a job and then fetched."""

from typing import Any

from django.http import FileResponse, Http404, HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Status

from socialminer.corpus.models import Domain
from socialminer.errors import UserError
from socialminer.jobs.models import Job
from socialminer.reports import downloads
from socialminer.reports.formats.registry import FORMATS
from socialminer.reports.frozen.freezing import frozen_reports
from socialminer.web.api import shapes
from socialminer.web.api.access import domain_of
from socialminer.web.api.lists import FILTERS, Page, Paging, paged, selection_of
from socialminer.web.routing import absolute_url, user_of

router = Router(tags=["Reports"])


@router.get("/domains/{slug}/reports", response=Page[shapes.FrozenReport])
def reports(request: HttpRequest, slug: str, paging: Query[Paging]) -> Any:
    """The frozen reports, newest first."""
    return paged(request, paging, frozen_reports(domain_of(request, slug)).defer("document"))


@router.post("/domains/{slug}/reports", response={202: shapes.Job}, openapi_extra=FILTERS, url_name="reports")
def write_report(
    request: HttpRequest,
    slug: str,
    format: str = Query("json", description=", ".join(FORMATS)),
    frozen: int | None = Query(None, description="A frozen report's id, in place of the filters."),
) -> Any:
    """Start writing a report; ask the job's `url` until it has a `file`. A read-only token may do this."""
    selection = selection_of(request, slug, ("format", "frozen"))
    if format not in FORMATS:
        raise UserError(f"The format must be one of {', '.join(FORMATS)}.")
    if frozen is None:
        started = downloads.request_file(selection, format, by=user_of(request))
    else:
        report = get_object_or_404(frozen_reports(selection.domain), pk=frozen)
        started = downloads.request_frozen_file(report, format, user_of(request))
    return Status(202, _described(request, selection.domain, started))


@router.get("/domains/{slug}/jobs/{int:pk}", response=shapes.Job)
def job(request: HttpRequest, slug: str, pk: int) -> Any:
    """The state of a report's job."""
    domain = domain_of(request, slug)
    return _described(request, domain, get_object_or_404(downloads.report_jobs(domain.pk), pk=pk))


@router.get("/domains/{slug}/jobs/{int:pk}/file")
def file(request: HttpRequest, slug: str, pk: int) -> FileResponse:
    """The report that a job wrote."""
    done = get_object_or_404(downloads.report_jobs(domain_of(request, slug).pk), pk=pk, state=Job.State.DONE)
    try:
        return FileResponse(
            downloads.path_of(done).open("rb"), as_attachment=True, filename=(done.result or {})["name"]
        )
    except FileNotFoundError:
        raise Http404 from None


def _described(request: HttpRequest, domain: Domain, job: Job) -> dict[str, Any]:
    url, file = (absolute_url(request, f"api:{name}", domain.slug, job.pk) for name in ("job", "file"))
    return {
        "id": job.pk,
        "state": job.state,
        "error": job.error,
        "url": url,
        "file": file if job.state == Job.State.DONE else None,
    }
