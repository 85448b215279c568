"""Signs of life from the scheduler and from the workers of each queue."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from socialminer.jobs.models import Pulse

SCHEDULER_PULSE = "scheduler"
PULSE_SECONDS = 10
_SILENCE = timedelta(seconds=6 * PULSE_SECONDS)


def pulse(names: Sequence[str]) -> None:
    pulses = [Pulse(name=name, at=timezone.now()) for name in names]
    Pulse.objects.bulk_create(pulses, update_conflicts=True, unique_fields=["name"], update_fields=["at"])


def alive() -> set[str]:
    return set(Pulse.objects.filter(at__gte=timezone.now() - _SILENCE).values_list("name", flat=True))
