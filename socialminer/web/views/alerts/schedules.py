from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from socialminer.accounts.models import Role
from socialminer.alerts.calendar import next_sending
from socialminer.alerts.models import Dispatch, MailServer
from socialminer.alerts.recipients import name_of, recipients_of
from socialminer.alerts.schedules import (
    DEALT_WITH,
    approve,
    delete_schedule,
    discard,
    effects_of_deleting,
    layout_for_findings,
    save_schedule,
    versions_of,
)
from socialminer.corpus.models import Domain
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError
from socialminer.web.routing import domain_page, user_of
from socialminer.web.views.alerts.forms import ScheduleForm
from socialminer.web.views.reports.pages import report_url, subject_of

SENT_SHOWN = 30


def schedules(request: HttpRequest, domain: Domain) -> HttpResponse:
    dispatches = domain.dispatches.select_related("schedule__layout", "decided_by").order_by("-pk")
    is_draft = Q(state=Dispatch.State.DRAFT)
    listed = domain.schedules.select_related("layout").order_by("pk")
    context = {
        "schedules": [(one, list(map(name_of, recipients_of(one))), next_sending(one)) for one in listed],
        "drafts": [(one, versions_of(one)) for one in dispatches.filter(is_draft)],
        "sent": dispatches.exclude(is_draft).prefetch_related("deliveries")[:SENT_SHOWN],
        "lacks_mail": any(one.addresses for one in listed) and not MailServer.objects.exists(),
    }
    return render(request, "alerts/schedules.html", context)


def edit(request: HttpRequest, domain: Domain, pk: int | None = None) -> HttpResponse:
    schedule = None if pk is None else get_object_or_404(domain.schedules, pk=pk)
    if schedule and "delete" in request.POST:
        delete_schedule(schedule, user_of(request))
        messages.success(request, "The schedule was deleted.")
        return redirect("schedules", domain.slug)
    _, layout = subject_of(request, domain)
    form = ScheduleForm(request.POST or None, domain, schedule, layout)
    if form.is_valid():
        try:
            save_schedule(form.save(commit=False), form.cleaned_data["targets"])
        except UserError as error:
            form.add_error(error.field, str(error))
        else:
            return redirect("schedules", domain.slug)
    context = {"form": form, "schedule": schedule, "effects": effects_of_deleting(schedule) if schedule else []}
    return render(request, "alerts/schedule.html", context)


@require_POST
def decide(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    draft = get_object_or_404(domain.dispatches, pk=pk)
    if draft.state != Dispatch.State.DRAFT or draft.schedule is None:
        raise UserError(DEALT_WITH)
    if "findings" in request.POST:
        return redirect(report_url(Selection(domain, draft.start, draft.end), layout_for_findings(draft.schedule)))
    if "discard" in request.POST:
        discard(draft, user_of(request))
        messages.success(request, "The report will not be sent.")
    else:
        versions = {str(version.report.pk): version.report for version in versions_of(draft)}
        chosen = versions.get(request.POST.get("report", str(draft.report_id)))
        if chosen is None:
            raise UserError("That version has been deleted, or is no longer this schedule’s. Choose another.")
        approve(draft, chosen, user_of(request))
        messages.success(request, f"“{chosen}” is approved for sending.")
    return redirect("schedules", domain.slug)


urlpatterns = [
    domain_page("scheduled/", schedules, "schedules"),
    domain_page("scheduled/new/", edit, "schedule-new", needs=Role.ANALYST),
    domain_page("scheduled/<int:pk>/", edit, "schedule", needs=Role.ANALYST),
    domain_page("scheduled/drafts/<int:pk>/", decide, "draft"),
]
