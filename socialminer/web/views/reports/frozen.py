"""Frozen reports, and the links that share them."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST, require_safe

from socialminer.alerts.schedules import effects_of_deleting
from socialminer.corpus.models import Domain
from socialminer.reports.downloads import request_freezing, request_frozen_file
from socialminer.reports.formats.html import document, paper_context
from socialminer.reports.formats.registry import FORMATS, format_named
from socialminer.reports.frozen import sharing
from socialminer.reports.frozen.freezing import ClientContents, FrozenContents, delete_frozen, frozen_reports
from socialminer.reports.layouts import count_findings, remember_period
from socialminer.reports.model import Report
from socialminer.reports.models import FrozenReport
from socialminer.web.errors import error_page
from socialminer.web.routing import absolute_url, domain_page, user_of
from socialminer.web.views.reports.files import attachment, file_response, job_page, needs_job
from socialminer.web.views.reports.pages import subject_of
from socialminer.wording import counted

_PRIVATE = {"X-Robots-Tag": "noindex", "Referrer-Policy": "no-referrer", "Cache-Control": "no-store"}


@require_POST
def freeze(request: HttpRequest, domain: Domain) -> HttpResponse:
    selection, layout = subject_of(request, domain)
    if layout:
        remember_period(layout, selection)
    return job_page(domain, request_freezing(selection, layout, user_of(request)))


def frozen_page(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    frozen = get_object_or_404(frozen_reports(domain), pk=pk)
    links = [(link, absolute_url(request, "shared", link.token)) for link in frozen.links.all()]
    context = {"frozen": frozen, "formats": FORMATS.values(), "links": links, "days": sharing.DEFAULT_DAYS}
    contents = FrozenContents(frozen)
    context["deletion"] = _deletion_question(frozen, contents.report)
    return render(request, "reports/frozen.html", paper_context(contents) | context)


def _deletion_question(frozen: FrozenReport, report: Report) -> str:
    sentences = ["Delete this frozen report for good?"]
    if findings := count_findings(report):
        kept = "The layout keeps its own." if frozen.layout_id else "Its layout is gone, so there is no other copy."
        sentences.append(f"It holds {counted(findings, 'finding')}. {kept}")
    if links := sum(not link.has_expired for link in frozen.links.all()):
        sentences.append(f"{counted(links, 'share link')} will stop working.")
    return " ".join([*sentences, *effects_of_deleting(frozen)])


def frozen_file(request: HttpRequest, domain: Domain, pk: int, name: str) -> HttpResponseBase:
    frozen, chosen = get_object_or_404(frozen_reports(domain), pk=pk), format_named(name)
    contents = FrozenContents(frozen)
    return (
        job_page(domain, request_frozen_file(frozen, name, user_of(request)))
        if needs_job(contents, chosen)
        else file_response(contents, chosen)
    )


@require_POST
def delete(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    frozen = get_object_or_404(frozen_reports(domain), pk=pk)
    delete_frozen(frozen)
    messages.success(request, f"The frozen report “{frozen}” was deleted.")
    return redirect("reports", domain.slug)


@require_POST
def share(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    days = request.POST.get("days", "")
    frozen = get_object_or_404(frozen_reports(domain), pk=pk)
    sharing.share(frozen, int(days) if days.isdecimal() and len(days) < 9 else 0, user_of(request))
    return redirect("frozen", domain.slug, pk)


@require_POST
def revoke(request: HttpRequest, domain: Domain, pk: int, link: int) -> HttpResponse:
    get_object_or_404(frozen_reports(domain), pk=pk).links.filter(pk=link).delete()
    messages.success(request, "The link no longer works.")
    return redirect("frozen", domain.slug, pk)


@login_not_required
@require_safe
def shared(request: HttpRequest, token: str, name: str = "") -> HttpResponseBase:
    frozen = sharing.shared_report(token)
    if frozen is None:
        return error_page(
            request, 404, "This link does not work", "It has expired or was withdrawn. Ask its sender for a new one."
        )
    if name and name not in sharing.SHARED_FORMATS:
        raise Http404
    contents = ClientContents(frozen)
    if name:
        response: HttpResponseBase = attachment(sharing.shared_file(frozen, name), contents.name, FORMATS[name])
    else:
        files = {FORMATS[one].label: reverse("shared-file", args=[token, one]) for one in sharing.SHARED_FORMATS}
        response = HttpResponse(document(contents, files))
    for header, value in _PRIVATE.items():
        response[header] = value
    return response


urlpatterns = [
    domain_page("reports/freeze/", freeze, "report-freeze"),
    domain_page("reports/frozen/<int:pk>/", frozen_page, "frozen"),
    domain_page("reports/frozen/<int:pk>/download/<str:name>/", frozen_file, "frozen-download"),
    domain_page("reports/frozen/<int:pk>/delete/", delete, "frozen-delete"),
    domain_page("reports/frozen/<int:pk>/share/", share, "frozen-share"),
    domain_page("reports/frozen/<int:pk>/share/<int:link>/revoke/", revoke, "frozen-revoke"),
    path("shared/<str:token>/", shared, name="shared"),
    path("shared/<str:token>/<str:name>/", shared, name="shared-file"),
]
