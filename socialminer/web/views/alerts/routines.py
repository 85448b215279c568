from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from socialminer.accounts.models import Role
from socialminer.corpus.models import Domain
from socialminer.corpus.selection import Selection
from socialminer.errors import UserError
from socialminer.reports.alerts.calendar import next_sending
from socialminer.reports.alerts.models import Dispatch, MailServer
from socialminer.reports.alerts.recipients import name_of, recipients_of
from socialminer.reports.alerts.routines import (
    DEALT_WITH,
    approve,
    delete_routine,
    discard,
    effects_of_deleting,
    layout_for_findings,
    save_routine,
    versions_of,
)
from socialminer.web.routing import domain_page, user_of
from socialminer.web.views.alerts.forms import RoutineForm
from socialminer.web.views.reports.pages import report_url, subject_of

SENT_SHOWN = 30


def routines(request: HttpRequest, domain: Domain) -> HttpResponse:
    dispatches = domain.dispatches.select_related("routine__layout", "decided_by").order_by("-pk")
    is_draft = Q(state=Dispatch.State.DRAFT)
    listed = domain.routines.select_related("layout").order_by("pk")
    context = {
        "routines": [(one, list(map(name_of, recipients_of(one))), next_sending(one)) for one in listed],
        "drafts": [(one, versions_of(one)) for one in dispatches.filter(is_draft)],
        "sent": dispatches.exclude(is_draft).prefetch_related("deliveries")[:SENT_SHOWN],
        "lacks_mail": any(one.addresses for one in listed) and not MailServer.objects.exists(),
    }
    return render(request, "alerts/routines.html", context)


def edit(request: HttpRequest, domain: Domain, pk: int | None = None) -> HttpResponse:
    routine = None if pk is None else get_object_or_404(domain.routines, pk=pk)
    if routine and "delete" in request.POST:
        delete_routine(routine, user_of(request))
        messages.success(request, "The schedule was deleted.")
        return redirect("routines", domain.slug)
    _, layout = subject_of(request, domain)
    form = RoutineForm(request.POST or None, domain, routine, layout)
    if form.is_valid():
        try:
            save_routine(form.save(commit=False), form.cleaned_data["targets"])
        except UserError as error:
            form.add_error(error.field, str(error))
        else:
            return redirect("routines", domain.slug)
    context = {"form": form, "routine": routine, "effects": effects_of_deleting(routine) if routine else []}
    return render(request, "alerts/routine.html", context)


@require_POST
def decide(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    draft = get_object_or_404(domain.dispatches, pk=pk)
    if draft.state != Dispatch.State.DRAFT or draft.routine is None:
        raise UserError(DEALT_WITH)
    if "findings" in request.POST:
        return redirect(report_url(Selection(domain, draft.start, draft.end), layout_for_findings(draft.routine)))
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
    return redirect("routines", domain.slug)


urlpatterns = [
    domain_page("scheduled/", routines, "routines"),
    domain_page("scheduled/new/", edit, "routine-new", needs=Role.ANALYST),
    domain_page("scheduled/<int:pk>/", edit, "routine", needs=Role.ANALYST),
    domain_page("scheduled/drafts/<int:pk>/", decide, "draft"),
]
