"""Downloads. What is quick is sent at once; the rest is written by a job, on a page that shows its progress."""

import io

from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from socialminer.corpus.models import Domain
from socialminer.errors import UserError
from socialminer.jobs.models import Job
from socialminer.reports.contents import Contents, LiveContents, waits_for_study
from socialminer.reports.design import Design
from socialminer.reports.downloads import is_being_analysed, path_of, report_jobs, request_file
from socialminer.reports.formats import csv
from socialminer.reports.formats.registry import FORMATS, ReportFormat, format_named
from socialminer.reports.layouts import design_of
from socialminer.reports.work import FREEZE
from socialminer.web.downloads import csv_response
from socialminer.web.routing import domain_page, user_of
from socialminer.web.views.reports.pages import subject_of

MOST_AT_ONCE = 20_000  # Articles.
GONE = "This file is no longer kept. Download the report again."


def download(request: HttpRequest, domain: Domain, name: str) -> HttpResponseBase:
    chosen, (selection, layout) = format_named(name), subject_of(request, domain)
    design = design_of(layout, selection) if layout else Design()
    contents = LiveContents(selection, design)
    is_unsettled = not chosen.rows_only and (is_being_analysed(domain) or waits_for_study(selection, design))
    if is_unsettled or needs_job(contents, chosen):
        return job_page(domain, request_file(selection, name, layout, user_of(request)))
    return file_response(contents, chosen)


def needs_job(contents: Contents, chosen: ReportFormat) -> bool:
    return chosen.heavy or (chosen.name != "csv" and contents.count > MOST_AT_ONCE)


def file_response(contents: Contents, chosen: ReportFormat) -> HttpResponseBase:
    if chosen.name == "csv":
        return csv_response(contents.name, contents.columns, csv.cells(contents))
    return attachment(chosen.as_bytes(contents), contents.name, chosen)


def attachment(content: bytes, stem: str, chosen: ReportFormat) -> FileResponse:
    name = f"{stem}.{chosen.name}"
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=name, content_type=chosen.content_type)


def job_page(domain: Domain, job: Job) -> HttpResponse:
    return redirect("report-job", domain.slug, job.key)


def job_state(request: HttpRequest, domain: Domain, key: str) -> HttpResponse:
    job = _job(domain, key)
    is_polled = bool(request.headers.get("HX-Request"))
    if job.kind == FREEZE.name and job.result:
        address = reverse("frozen", args=[domain.slug, job.result["frozen"]])
        return HttpResponseClientRedirect(address) if is_polled else redirect(address)
    chosen = FORMATS.get(job.arguments.get("format_name", ""))
    context = {
        "job": job,
        "format": chosen,
        "percent": job.total and 100 * job.done // job.total,
        "back": _origin(domain, job),
    }
    return render(request, "reports/job_state.html" if is_polled else "reports/job.html", context)


def job_file(request: HttpRequest, domain: Domain, key: str) -> FileResponse:
    job = _job(domain, key)
    if not job.result or not path_of(job).exists():
        raise UserError(GONE)
    kind = FORMATS[job.arguments["format_name"]].content_type
    return FileResponse(path_of(job).open("rb"), as_attachment=True, filename=job.result["name"], content_type=kind)


def _job(domain: Domain, key: str) -> Job:
    job = report_jobs(domain.pk).filter(key=key).first() if key.isalnum() else None
    if job is None:
        raise UserError(GONE)
    return job


def _origin(domain: Domain, job: Job) -> str:
    if frozen := job.arguments.get("frozen_id"):
        return reverse("frozen", args=[domain.slug, frozen])
    layout = job.arguments["layout_id"]
    return reverse(
        "reports", args=[domain.slug], query=({"layout": layout} if layout else {}) | job.arguments["params"]
    )


urlpatterns = [
    domain_page("reports/download/<str:name>/", download, "report-download"),
    domain_page("reports/jobs/<str:key>/", job_state, "report-job"),
    domain_page("reports/jobs/<str:key>/file/", job_file, "report-file"),
]
