"""Mail and targets reach hosts that the address guard does not check, so they are the administrators'."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from socialminer.errors import UserError
from socialminer.reports.alerts.channels import TRIAL, send_mail, send_to_target, service_of
from socialminer.reports.alerts.delivering import send_again
from socialminer.reports.alerts.models import Delivery, MailServer, Target
from socialminer.web.routing import page
from socialminer.web.views.alerts.forms import MailForm, TargetForm


def mail(request: HttpRequest) -> HttpResponse:
    server = MailServer.objects.first()
    form = MailForm(request.POST or None, instance=server or MailServer(pk=1))
    if form.is_valid():
        server = form.save()
        send_again(Delivery.objects.filter(target=None, failures__gt=0, due_at__isnull=False))
        if "test" in request.POST:
            send_mail(server, TRIAL, server.sender)
        messages.success(request, f"Saved, and a test went to {server.sender}." if "test" in request.POST else "Saved.")
        return redirect("mail")
    return render(request, "alerts/mail.html", {"form": form, "has_password": bool(server and server.password)})


def targets(request: HttpRequest) -> HttpResponse:
    form = TargetForm(request.POST or None)
    if form.is_valid():
        try:
            form.instance.service = service_of(form.cleaned_data["url"])
        except UserError as error:
            form.add_error("url", str(error))
        else:
            form.save()
            return redirect("targets")
    listed = Target.objects.select_related("team").defer("url").order_by("team__name", "name")
    return render(request, "alerts/targets.html", {"form": form, "targets": listed})


@require_POST
def change_target(request: HttpRequest, pk: int) -> HttpResponse:
    target = get_object_or_404(Target, pk=pk)
    if "delete" in request.POST:
        target.delete()
    else:
        send_to_target(target, TRIAL)
        messages.success(request, f"A test went to {target.name}.")
    return redirect("targets")


urlpatterns = [
    page("mail/", mail, "mail", administrators=True),
    page("targets/", targets, "targets", administrators=True),
    page("targets/<int:pk>/", change_target, "target", administrators=True),
]
