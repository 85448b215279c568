"""Signs of life from the scheduler and from the workers of each queue."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from socialminer.jobs.models import Heartbeat

SCHEDULER_HEARTBEAT = "scheduler"
HEARTBEAT_SECONDS = 10
_SILENCE = timedelta(seconds=6 * HEARTBEAT_SECONDS)


def record_heartbeats(names: Sequence[str]) -> None:
    heartbeats = [Heartbeat(name=name, at=timezone.now()) for name in names]
    Heartbeat.objects.bulk_create(heartbeats, update_conflicts=True, unique_fields=["name"], update_fields=["at"])


def alive() -> set[str]:
    return set(Heartbeat.objects.filter(at__gte=timezone.now() - _SILENCE).values_list("name", flat=True))
