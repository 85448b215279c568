"""Choosing what a domain collects from, and when."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from socialminer.accounts.models import Team
from socialminer.corpus.models import Domain, Source
from socialminer.errors import UserError
from socialminer.jobs.models import Job
from socialminer.jobs.requests import JobRequest, interrupt, request, wake
from socialminer.monitoring.allowed import is_allowed
from socialminer.monitoring.credentials import site_address, source_name, usual_services
from socialminer.monitoring.models import FEED, LINKS, Collector, Event, FetchTask, PollSchedule, Track
from socialminer.monitoring.tracks import sync_tracks
from socialminer.monitoring.work import FETCHING, REMOVE
from socialminer.sources.blogs.opml import feed_address
from socialminer.sources.services.registry import SERVICES
from socialminer.sources.urls import canonical_url, split_url

MOST_FEEDS = 10_000
_THREADS_ON_REQUEST = 100  # A busy subject has tens of thousands, and they keep their own schedule.


def start_monitoring(domain: Domain, services: Iterable[str] | None = None) -> None:
    """Poll these services, or the usual ones. Those that the domain has already stay as they are."""
    with transaction.atomic():
        _schedule(domain)
        if domain.query_text:
            for key in usual_services(domain.team) if services is None else services:
                add_service(domain, key)


def add_service(domain: Domain, key: str, address: str = "") -> Source:
    """`address` names the server or forum, for a service that has many."""
    if key not in SERVICES:
        raise UserError(f"There is no service called “{key}”; there are {', '.join(SERVICES)}.")
    service = SERVICES[key]
    if not is_allowed(key):
        raise UserError(f"{service.name} is not among the services that SOCIALMINER_SERVICES allows.")
    if not domain.query_text:
        raise UserError(f"{service.name} needs a query to search for. Give the domain one first.")
    site = site_address(key, address)
    host = split_url(site)[0]
    with transaction.atomic():
        schedule = _schedule(domain)
        name = source_name(key, site)
        source, _ = Source.objects.get_or_create(
            domain=domain, kind=key, key=address_key(site), defaults={"name": name}
        )
        Collector.objects.get_or_create(source=source, defaults={"address": site, "host": host})
        sync_tracks(schedule)
    return source


def add_keyed_service(team: Team, key: str) -> None:
    """A service that has just been given its key joins the team's domains that search."""
    searching = team.domains.filter(sources__kind__in=SERVICES, sources__collector__enabled=True).distinct()
    if not SERVICES[key].per_site and is_allowed(key):
        for domain in searching:
            if domain.query_text:
                add_service(domain, key)


def checked_address(typed: str, which: str = "That") -> str:
    """A refusal says `which` one it is and does not repeat it: a mistyped secret address is still a secret."""
    if "…" in typed:  # Pages show it in place of what may be secret.
        raise UserError(f"{which} is cut short at “…”. Give the whole address.")
    if address := feed_address(typed):
        return address
    raise UserError(f"{which} is not a web address, such as https://example.com/feed.")


def add_feeds(domain: Domain, addresses: Sequence[str], channel: str = "blog") -> int:
    """Each address is a feed's or a site's. Returns how many were new to the domain.

    A site's feed is looked up at its first poll, which drops the source if the domain has that feed already.
    """
    checked = (
        checked_address(typed, f"Address {number} of {len(addresses)}" if len(addresses) > 1 else "That")
        for number, typed in enumerate(addresses, 1)
    )
    wanted = {address_key(address): address for address in checked}
    with transaction.atomic():
        _schedule(domain)
        known = list(domain.sources.filter(kind=FEED).values_list("collector__host", "key", "collector__address_key"))
        for key in {key for _, *keys in known for key in keys}:
            wanted.pop(key, None)
        if len(known) + len(wanted) > MOST_FEEDS:
            raise UserError(f"A domain can have at most {MOST_FEEDS:,} feeds.")
        hosts = {key: split_url(url)[0] for key, url in wanted.items()}
        on_host, new = Counter(host for host, *_ in known), []
        for key, host in hosts.items():
            on_host[host] += 1
            new.append(Source(domain=domain, kind=FEED, key=key, name=_untitled(host, on_host[host])))
        collectors = [
            Collector(source=one, address=wanted[one.key], address_key=one.key, host=hosts[one.key], channel=channel)
            for one in Source.objects.bulk_create(new)
        ]
        Track.objects.bulk_create(Track(collector=one) for one in Collector.objects.bulk_create(collectors))
    return len(new)


def change_address(source: Source, typed: str) -> None:
    """Point a feed at another address, and ask it at once. What it has supplied stays."""
    address = checked_address(typed)
    key, host = address_key(address), split_url(address)[0]
    with transaction.atomic():
        others = source.domain.sources.filter(kind=FEED).exclude(pk=source.pk)
        if twin := others.filter(Q(key=key) | Q(collector__address_key=key)).first():
            raise UserError(f"That is the address of {twin.name}, which this domain already has.")
        _interrupt_polls(source)
        track = Track.objects.select_related("collector").get(collector=source.pk)
        if track.succeeded_at is None and track.collector.host != host:
            source.name = _untitled(host, others.filter(collector__host=host).count() + 1)
        Source.objects.filter(pk=source.pk).update(key=key, name=source.name)
        Collector.objects.filter(source=source).update(address=address, address_key=key, host=host)
        track.position.pop("validators", None)
        track.status, track.message, track.due_at = "", "", timezone.now()
        track.save()
        wake()


def address_key(address: str) -> str:
    return hashlib.sha256(canonical_url(address).encode()).hexdigest() if address else ""


def switch(source: Source, *, on: bool) -> None:
    """What a source has supplied stays when it is switched off."""
    with transaction.atomic():
        if Collector.objects.filter(source=source, enabled=not on).update(enabled=on):
            Event.objects.create(source=source, kind=Event.Kind.ON if on else Event.Kind.OFF)
            Track.objects.filter(collector=source.pk).update(due_at=timezone.now())
            wake()


def remove(source: Source) -> None:
    """Its articles go too, unless another source has also found them."""
    with transaction.atomic():
        # A poll under way would store articles after the removal has listed them, and nothing would take those out.
        _interrupt_polls(source)
        Collector.objects.filter(source=source).delete()
        Source.objects.filter(pk=source.pk).update(key=f"removed:{source.pk}")  # It may be added again at once.
        request(REMOVE, JobRequest(str(source.pk), source.domain_id, arguments={"source_id": source.pk}))


def set_schedule(domain: Domain, minutes: int, *, paused: bool) -> None:
    with transaction.atomic():
        PollSchedule.objects.filter(domain=domain).update(minutes=minutes, paused=paused)
        soon = timezone.now() + timedelta(minutes=minutes)
        _tracks(domain).filter(failures=0, due_at__gt=soon).update(due_at=soon)
        wake()


def poll_soon(domain: Domain, source: Source | None = None) -> None:
    """Make the sources and their youngest threads due. A host that asked for a pause still gets it."""
    now = timezone.now()
    sources = domain.sources.filter(pk=source.pk) if source else domain.sources.all()
    with transaction.atomic():
        Track.objects.filter(collector__source__in=sources).update(due_at=now)
        young = FetchTask.objects.filter(source__in=sources, kind=FetchTask.Kind.THREAD, due_at__gt=now).order_by(
            "-dated"
        )
        FetchTask.objects.filter(pk__in=young.values("pk")[:_THREADS_ON_REQUEST]).update(due_at=now)
        wake()


def _untitled(host: str, number: int) -> str:
    """Until a feed gives its title, a number tells it from others of its host: its path may be a secret."""
    return f"{host} ({number})" if number > 1 else host


def _interrupt_polls(source: Source) -> None:
    interrupt(Job.objects.filter(domain_id=source.domain_id, kind__in=[kind.name for kind in FETCHING]))


def _tracks(domain: Domain) -> QuerySet[Track]:
    return Track.objects.filter(collector__source__domain=domain)


def _schedule(domain: Domain) -> PollSchedule:
    if domain.is_example:
        raise UserError("The example is invented, and collects nothing. Monitor a subject of your own instead.")
    schedule, created = PollSchedule.objects.select_for_update().get_or_create(domain=domain)
    schedule.domain = domain
    if created:
        Collector.objects.create(source=Source.objects.create(domain=domain, kind=LINKS, name="Links from articles"))
    wake()
    return schedule
