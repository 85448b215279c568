from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from socialminer.alerts.delivering import send_again
from socialminer.alerts.models import Kind, MailServer
from socialminer.alerts.watching import set_watch, watch_of
from socialminer.corpus.models import Domain
from socialminer.corpus.select.selection import Selection
from socialminer.web.links import explore_url, selection_url
from socialminer.web.routing import domain_page
from socialminer.web.views.alerts.forms import WatchForm

PAGE_SIZE = 30


def alerts(request: HttpRequest, domain: Domain) -> HttpResponse:
    form = WatchForm(request.POST if request.method == "POST" else None, watch_of(domain))
    if form.is_valid():
        chosen, server = form.cleaned_data, request.build_absolute_uri("/").rstrip("/")
        fields = {"silenced": form.silenced(), "addresses": chosen["addresses"], "server": server}
        set_watch(domain, chosen["targets"], chosen["searches"], **fields)
        messages.success(request, "Saved.")
        return redirect("alerts", domain.slug)
    listed = domain.alerts.prefetch_related("deliveries")
    context = {
        "form": form,
        "page": Paginator(listed, PAGE_SIZE).get_page(request.GET.get("page")),
        "has_mail": MailServer.objects.exists(),
    }
    return render(request, "alerts/alerts.html", context)


def follow(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    """Messages link here, so that they outlive any change of addresses."""
    alert = get_object_or_404(domain.alerts, pk=pk)
    if page := {Kind.SOURCE.value: "sources", Kind.DRAFT.value: "schedules"}.get(alert.kind):
        return redirect(page, domain.slug)
    selection = Selection.from_params(domain, alert.params)
    return redirect(selection_url("peak", selection) if alert.kind == Kind.PEAK else explore_url(selection))


@require_POST
def resend(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    delivery = get_object_or_404(domain.deliveries, pk=pk)
    if send_again(domain.deliveries.filter(pk=pk)):
        messages.success(request, f"Trying {delivery.recipient} again.")
    else:
        messages.info(request, f"The message to {delivery.recipient} no longer waits, so it was not sent again.")
    return redirect("alerts" if delivery.alert_id else "schedules", domain.slug)


urlpatterns = [
    domain_page("alerts/", alerts, "alerts"),
    domain_page("alerts/<int:pk>/", follow, "alert"),
    domain_page("alerts/deliveries/<int:pk>/again/", resend, "resend"),
]
