"""Advice on the window size, from a domain's volume."""

from dataclasses import dataclass
from datetime import timedelta

from socialminer.corpus.models import Domain
from socialminer.mining.curves import suggest_window

RECENT_DAYS = 60
MIN_DAYS = 14


@dataclass(frozen=True)
class WindowAdvice:
    per_day: float
    window_days: int
    step_days: int


def advise_window(domain: Domain) -> WindowAdvice | None:
    """A window that suits the recent volume, if the present one is far from it."""
    days = list(domain.days.filter(mentions__gt=0).order_by("-date").values_list("date", "mentions")[:RECENT_DAYS])
    recent = [(day, count) for day, count in days if days[0][0] - day < timedelta(days=RECENT_DAYS)]
    length = (recent[0][0] - recent[-1][0]).days + 1 if recent else 0
    if length < MIN_DAYS:
        return None
    # Days with no mention at all are left out: in a busy domain they are gaps in collection.
    per_day = sum(count for _, count in recent) / len(recent)
    window, step = suggest_window(per_day)
    is_far = window >= 2 * domain.window_days or 3 * window <= domain.window_days
    return WindowAdvice(per_day, window, step) if is_far else None
