from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from socialminer.accounts.models import Role
from socialminer.corpus.models import Domain
from socialminer.errors import UserError
from socialminer.reports.alerts.calendar import next_sending
from socialminer.reports.alerts.models import Dispatch, MailServer
from socialminer.reports.alerts.routines import approve, discard, save_routine
from socialminer.reports.freezing import frozen_reports
from socialminer.web.routing import domain_page, user_of
from socialminer.web.views.alerts.forms import RoutineForm

SENT_SHOWN = 30


def routines(request: HttpRequest, domain: Domain) -> HttpResponse:
    dispatches = Dispatch.objects.filter(routine__domain=domain).select_related("routine", "report").order_by("-pk")
    dispatches = dispatches.defer("report__document")
    drafts = dispatches.filter(state=Dispatch.State.DRAFT).exclude(report=None)
    context = {
        "routines": [(one, next_sending(one)) for one in domain.routines.select_related("layout").order_by("pk")],
        "drafts": [(one, frozen_reports(domain).filter(period=one.report.period)) for one in drafts if one.report],
        "sent": dispatches.filter(state=Dispatch.State.APPROVED).prefetch_related("deliveries")[:SENT_SHOWN],
        "has_mail": MailServer.objects.exists(),
    }
    return render(request, "alerts/routines.html", context)


def edit(request: HttpRequest, domain: Domain, pk: int | None = None) -> HttpResponse:
    routine = None if pk is None else get_object_or_404(domain.routines, pk=pk)
    if routine and "delete" in request.POST:
        routine.delete()
        return redirect("routines", domain.slug)
    form = RoutineForm(request.POST or None, domain, routine)
    if form.is_valid():
        save_routine(form.save(commit=False))
        return redirect("routines", domain.slug)
    return render(request, "alerts/routine.html", {"form": form, "routine": routine})


@require_POST
def decide(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    dispatch = get_object_or_404(Dispatch, pk=pk, routine__domain=domain)
    if "discard" in request.POST:
        discard(dispatch, user_of(request))
    else:
        chosen = request.POST.get("report", str(dispatch.report_id))
        if chosen not in map(str, frozen_reports(domain).values_list("pk", flat=True)):
            raise UserError("That frozen report has been deleted.")
        approve(dispatch, user_of(request), int(chosen))
        messages.success(request, "The report is on its way.")
    return redirect("routines", domain.slug)


urlpatterns = [
    domain_page("scheduled/", routines, "routines"),
    domain_page("scheduled/new/", edit, "routine-new", needs=Role.ANALYST),
    domain_page("scheduled/<int:pk>/", edit, "routine", needs=Role.ANALYST),
    domain_page("scheduled/drafts/<int:pk>/", decide, "draft"),
]
