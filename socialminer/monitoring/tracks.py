"""Keeping a track for each service and brand, and telling which are due."""

from datetime import datetime

from django.db import transaction
from django.db.models import F, Q, QuerySet

from socialminer.corpus.brands import collection_queries
from socialminer.monitoring.allowed import working
from socialminer.monitoring.models import FEED, LINKS, Collector, PollSchedule, Track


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
