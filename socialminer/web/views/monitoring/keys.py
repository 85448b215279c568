"""A team's keys to services. They can be entered, tested and removed, but never read."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from socialminer.accounts.models import Role, Team
from socialminer.errors import UserError
from socialminer.monitoring import credentials
from socialminer.monitoring.allowed import is_allowed
from socialminer.monitoring.subscriptions import add_keyed_service
from socialminer.sources.services.registry import SERVICES
from socialminer.sources.services.types import Status
from socialminer.web.forms import read_number
from socialminer.web.routing import page, team_of
from socialminer.web.views.monitoring.fields import ABOUT

_KEYED = {key: service for key, service in SERVICES.items() if any(field.secret for field in service.fields)}


def keys(request: HttpRequest) -> HttpResponse:
    team = team_of(request, Role.OWNER)
    if request.method == "POST":
        key = _service_key(request)
        credentials.save_credential(team, key, request.POST.dict())
        add_keyed_service(team, key)
        messages.success(request, f"The key for {_KEYED[key].name} is saved.")
        return _back(team)
    stored = list(team.credentials.order_by("site").values("pk", "service", "site", "saved_at"))
    services = [
        {"service": ABOUT[key], "allowed": is_allowed(key), "stored": [one for one in stored if one["service"] == key]}
        for key in _KEYED
    ]
    return render(request, "monitoring/keys.html", {"services": services})


@require_POST
def test_key(request: HttpRequest) -> HttpResponse:
    """Tests a stored key, or else what the form holds."""
    team = team_of(request, Role.OWNER)
    try:
        if "stored" in request.POST:
            credential = get_object_or_404(team.credentials, pk=_stored_id(request))
            outcome = credentials.connect(team.pk, credential.service, credential.site).check()
        else:
            outcome = credentials.try_credential(_service_key(request), request.POST.dict())
    except UserError as error:
        return render(request, "monitoring/problem.html", {"problem": error})
    kind = "good" if outcome.status is Status.COMPLETE else "error"
    return render(request, "monitoring/problem.html", {"problem": outcome.message, "kind": kind})


@require_POST
def remove_key(request: HttpRequest) -> HttpResponse:
    team = team_of(request, Role.OWNER)
    team.credentials.filter(pk=_stored_id(request)).delete()
    return _back(team)


def _back(team: Team) -> HttpResponse:
    return redirect(reverse("keys", query={"team": team.pk}))


def _service_key(request: HttpRequest) -> str:
    if (key := request.POST.get("service", "")) in _KEYED:
        return key
    raise UserError("That service takes no key.")


def _stored_id(request: HttpRequest) -> int:
    return read_number(request.POST.get("stored", "")) or 0


urlpatterns = [
    page("keys/", keys, "keys"),
    page("keys/test/", test_key, "key-test"),
    page("keys/remove/", remove_key, "key-remove"),
]
