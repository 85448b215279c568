"""A team's keys, and the only place where a service is given its settings."""

from collections.abc import Callable, Mapping

from django.db import transaction
from django.utils import timezone

from socialminer.accounts.models import Team
from socialminer.errors import UserError, about_field
from socialminer.jobs.requests import wake
from socialminer.monitoring.allowed import is_allowed, listed_services
from socialminer.monitoring.models import Collector, Credential, Track
from socialminer.monitoring.pacing import shared_client
from socialminer.sources.services.base import Service
from socialminer.sources.services.registry import SERVICES
from socialminer.sources.services.types import Outcome, Status
from socialminer.sources.urls import canonical_url, usable_url


def connect(team_id: int, key: str, site: str = "") -> Service:
    """The service with the team's credentials. `site` is the server or forum, for a service that has many."""
    credential = Credential.objects.filter(team=team_id, service=key, site=site).first()
    if credential is None:
        return _service(key, site, {})

    def remember(session: dict[str, str]) -> None:
        credential.settings |= session
        unchanged = Credential.objects.filter(pk=credential.pk, saved_at=credential.saved_at)
        unchanged.update(settings=credential.settings)

    return _service(key, site, credential.settings, remember)


def usual_services(team: Team) -> list[str]:
    """The services that a new domain starts with: those that need no key, and those that have one."""
    keyed = set(team.credentials.filter(site="").values_list("service", flat=True))
    return [key for key, service in SERVICES.items() if is_allowed(key) and (service.default_on or key in keyed)]


def trials() -> list[tuple[str, Service | str]]:
    """Each service once for every account and site in use, by name; or the reason why it cannot be tried."""
    in_use = Collector.objects.filter(source__kind__in=SERVICES, source__domain__deleted_at=None).exclude(address="")
    places = {*Credential.objects.values_list("service", "site", "team")}
    keyed = {place[:2] for place in places}
    sites = in_use.values_list("source__kind", "address", "source__domain__team")
    places |= {place for place in sites if place[:2] not in keyed}
    found: list[tuple[str, Service | str]] = []
    for key, service in SERVICES.items():
        ours = sorted(place for place in places if place[0] == key)
        missing = [f.label for f in service.fields if f.required and not (f.name == "url" and default_address(key))]
        if not is_allowed(key):
            found.append((service.name, "SOCIALMINER_SERVICES does not allow it."))
        elif ours:
            found += [(source_name(key, site), connect(team, key, site)) for _, site, team in ours]
        elif missing:
            found.append((service.name, f"It is not set up: it needs “{missing[0]}”."))
        else:
            found.append((service.name, _service(key, "", {})))
    return found


def refuse_unknown_services() -> None:
    for key in listed_services() or ():
        if key not in SERVICES:
            raise UserError(
                f"SOCIALMINER_SERVICES names “{key}”, which is no service. There are {', '.join(SERVICES)}."
            )


def source_name(key: str, site: str) -> str:
    return f"{SERVICES[key].name}: {canonical_url(site)}" if site else SERVICES[key].name


def site_address(key: str, typed: str) -> str:
    """The base address of a server or forum, in the one spelling under which its key is kept."""
    if not SERVICES[key].per_site:
        return ""
    typed = typed.strip() or default_address(key)
    if not usable_url(typed if "://" in typed else typed.rpartition("@")[2]):
        raise UserError(f"{SERVICES[key].name} needs the address of a site, such as community.example.com.")
    return SERVICES[key](shared_client(), {"url": typed}).url


def default_address(key: str) -> str:
    usual = next(field.default for field in SERVICES[key].fields if field.name == "url")
    return (listed_services() or {}).get(key) or usual


def try_credential(key: str, values: Mapping[str, str]) -> Outcome:
    """Test what was typed, without keeping it."""
    return _service(key, site_address(key, values.get("url", "")), values).check()


def save_credential(team: Team, key: str, values: Mapping[str, str]) -> None:
    """Replaces all settings at once, so that a stored secret cannot be pointed at another server."""
    fields = SERVICES[key].fields
    typed = {field.name: value for field in fields if (value := values.get(field.name, "").strip())}
    for field in fields:
        if (field.required or field.secret) and field.name not in typed:
            raise UserError(f"{SERVICES[key].name} needs a value for “{field.label}”.", field=field.name)
    with about_field("url"):
        site = site_address(key, typed.get("url", ""))
    with transaction.atomic():
        fresh = {"settings": typed, "saved_at": timezone.now()}
        Credential.objects.update_or_create(team=team, service=key, site=site, defaults=fresh)
        waiting = Track.objects.filter(collector__source__domain__team=team, collector__source__kind=key)
        waiting.filter(status=Status.NEEDS_CREDENTIALS).update(due_at=timezone.now())
        wake()


def _service(
    key: str, site: str, settings: Mapping[str, str], remember: Callable[[dict[str, str]], None] | None = None
) -> Service:
    if not is_allowed(key):
        raise UserError(f"{SERVICES[key].name} is not among the services that SOCIALMINER_SERVICES allows.")
    address = site or (listed_services() or {}).get(key) or settings.get("url", "")
    return SERVICES[key](shared_client(), {**settings, "url": address}, remember)
