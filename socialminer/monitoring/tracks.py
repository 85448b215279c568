"""A track for each service and brand: which are due, and what the end of a poll means for one."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from socialminer.corpus.brands import collection_queries
from socialminer.jobs.leases import Assignment
from socialminer.monitoring.allowed import working
from socialminer.monitoring.models import FEED, LINKS, Collector, Event, HostTurn, Poll, PollSchedule, Track
from socialminer.sources.http.pacing import backoff
from socialminer.sources.services.types import Outcome, Status, TimeRange

SUCCESSES = (Status.COMPLETE, Status.CAPPED)
FIRST_RETRY = timedelta(minutes=5)
LASTING = 3  # Failures in a row. Fewer are made up within minutes, and explain no change in volume.
GO_ON_AFTER = timedelta(minutes=1)
KEEP_EMPTY_POLLS = timedelta(days=14)

_STATE = (
    *("asked", "horizon", "position", "due_at", "status", "message", "failures"),
    *("succeeded_at", "newest_at", "found", "covered", "capped"),
)


def queries_of(schedule: PollSchedule) -> dict[str, str]:
    return {brand: query for brand, _, query in collection_queries(schedule.domain)}


def sync_tracks(schedule: PollSchedule) -> None:
    queries = queries_of(schedule)
    services = Collector.objects.filter(source__domain=schedule.pk).exclude(source__kind__in=(FEED, LINKS))
    tracks = Track.objects.filter(collector__in=services)
    with transaction.atomic():
        PollSchedule.objects.filter(pk=schedule.pk).update(queries=queries)
        tracks.exclude(brand__in=queries).delete()
        for brand, query in queries.items():
            tracks.filter(brand=brand).exclude(query=query).update(query=query)
        wanted = [
            Track(collector=one, brand=brand, query=query) for one in services for brand, query in queries.items()
        ]
        Track.objects.bulk_create(wanted, ignore_conflicts=True)


def due_tracks(now: datetime) -> QuerySet[Track]:
    return Track.objects.filter(working("collector__source"), Q(due_at__lte=now) | ~Q(asked=F("query")))


def conclude(track: Track, outcome: Outcome, now: datetime, interval: timedelta) -> list[Event]:
    """Apply the outcome of a poll that began at `now`. Nothing is saved."""
    kinds = []
    if outcome.status in SUCCESSES:
        if track.failures >= LASTING:
            kinds.append(Event.Kind.RECOVERED)
        track.failures, track.succeeded_at = 0, now
        pause = max(interval, timedelta(seconds=outcome.retry_after or 0))
    else:
        track.failures += 1
        if track.failures == LASTING:
            kinds.append(Event.Kind.FAILED)
        pause = timedelta(seconds=backoff(track.failures, FIRST_RETRY.total_seconds(), outcome.retry_after))
    if outcome.status is Status.CAPPED and not outcome.unfinished and track.status != Status.CAPPED:
        kinds.append(Event.Kind.CAPPED)
    track.due_at = timezone.now() + (GO_ON_AFTER if outcome.unfinished else pause)
    track.asked, track.status, track.message = track.query, outcome.status, outcome.message
    return [Event(source_id=track.collector_id, brand=track.brand, kind=kind, at=now) for kind in kinds]


def note_results(track: Track, dates: Sequence[datetime]) -> None:
    track.found += len(dates)
    track.newest_at = max(filter(None, (track.newest_at, *dates)), default=None)


def spans(periods: Iterable[TimeRange]) -> list[list[int]]:
    return [[int(start.timestamp()), int(end.timestamp())] for start, end in periods]


def save_tracks(tracks: Sequence[Track]) -> None:
    """In a transaction. An upsert is many times faster than `bulk_update`, but must not revive removed tracks."""
    alive = set(Track.objects.filter(pk__in=[t.pk for t in tracks]).select_for_update().values_list("pk", flat=True))
    kept = [track for track in tracks if track.pk in alive]
    Track.objects.bulk_create(kept, update_conflicts=True, unique_fields=["id"], update_fields=_STATE)


def forget_old_polls(assignment: Assignment) -> None:
    long_ago = timezone.now() - KEEP_EMPTY_POLLS
    with assignment.publishing():
        Poll.objects.filter(batch=None, started_at__lt=long_ago).delete()
        HostTurn.objects.filter(free_at__lt=long_ago.timestamp()).delete()
