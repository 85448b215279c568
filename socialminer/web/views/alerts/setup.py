"""Mail and targets reach hosts that the address guard does not check, so they are the administrators'."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from socialminer.alerts.channels import TRIAL, send_mail, send_to_target
from socialminer.alerts.delivering import send_again
from socialminer.alerts.models import Delivery, MailServer, Target
from socialminer.alerts.recipients import effects_of_removing, remove_target
from socialminer.errors import UserError
from socialminer.web.routing import page
from socialminer.web.views.alerts.forms import MailForm, TargetForm


def mail(request: HttpRequest) -> HttpResponse:
    server = MailServer.objects.first()
    has_password = bool(server and server.password)
    form = MailForm(request.POST or None, server)
    if form.is_valid():
        form.save()
        send_again(Delivery.objects.filter(target=None, failures__gt=0, due_at__isnull=False))
        if "test" in request.POST:
            _test_mail(request, form.instance)
        else:
            messages.success(request, "Saved.")
        return redirect("mail")
    return render(request, "alerts/mail.html", {"form": form, "has_password": has_password})


def targets(request: HttpRequest) -> HttpResponse:
    form = TargetForm(request.POST or None)
    if form.is_valid():
        messages.success(request, f"Added {form.save().name}.")
        return redirect("targets")
    listed = Target.objects.select_related("team").defer("url").order_by("team__name", "name")
    rows = [(target, effects_of_removing(target)) for target in listed]
    return render(request, "alerts/targets.html", {"form": form, "targets": rows})


def edit_target(request: HttpRequest, pk: int) -> HttpResponse:
    form = TargetForm(request.POST or None, get_object_or_404(Target, pk=pk))
    if form.is_valid():
        send_again(form.save().deliveries.filter(failures__gt=0, due_at__isnull=False))
        messages.success(request, "Saved.")
        return redirect("targets")
    return render(request, "alerts/target.html", {"form": form})


@require_POST
def change_target(request: HttpRequest, pk: int) -> HttpResponse:
    target = get_object_or_404(Target, pk=pk)
    if "delete" in request.POST:
        remove_target(target)
        messages.success(request, f"Removed {target.name}.")
    else:
        send_to_target(target, TRIAL)
        messages.success(request, f"A test went to {target.name}.")
    return redirect("targets")


def _test_mail(request: HttpRequest, server: MailServer) -> None:
    try:
        send_mail(server, TRIAL, server.sender)
    except UserError as error:
        messages.warning(request, f"Saved, but the test failed. {error}")
    else:
        messages.success(request, f"Saved, and a test went to {server.sender}.")


urlpatterns = [
    page("mail/", mail, "mail", administrators=True),
    page("targets/", targets, "targets", administrators=True),
    page("targets/<int:pk>/", change_target, "target", administrators=True),
    page("targets/<int:pk>/edit/", edit_target, "target-edit", administrators=True),
]
