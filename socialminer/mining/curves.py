"""What a story's curve says about it. Curves map day numbers to counts. Loads no NumPy."""

import math
from collections.abc import Mapping
from enum import StrEnum

EVENT_DAYS = 5  # The paper's section 7.2: an event's articles lie within three to five days of its peak.
EVENT_SHARE = 0.6
SPANS_BEFORE = 3
TREND_RATIO = 1.5
TREND_DEVIATIONS = 1.5
WINDOW_CHOICES = ((4, 2), (8, 4), (14, 7), (28, 14))  # Length and step, in days.
ARTICLES_PER_WINDOW = 80


class StoryState(StrEnum):
    NEW = "new"
    RISING = "rising"
    STEADY = "steady"
    FADING = "fading"


def is_event(curve: Mapping[int, int]) -> bool:
    """Whether most of the story falls in a few days, and is not spread over its whole life as an entity's is."""
    busiest = max((sum(curve.get(day + n, 0) for n in range(EVENT_DAYS)) for day in curve), default=0)
    return busiest >= EVENT_SHARE * sum(curve.values())


def state_of(curve: Mapping[int, int], first_day: int, today: int, span: int) -> StoryState:
    """Set the `span` days that end today against the spans before them, as far as the story reaches back."""
    if first_day > today - span:
        return StoryState.NEW
    days_before = min(SPANS_BEFORE * span, today - span - first_day + 1)
    recent = sum(count for day, count in curve.items() if 0 <= today - day < span)
    before = sum(count for day, count in curve.items() if span <= today - day < span + days_before)
    if not recent:
        return StoryState.FADING
    # Were the rate unchanged, each article would fall in the recent days with this chance.
    chance = span / (span + days_before)
    total = recent + before
    deviations = (recent - total * chance) / math.sqrt(total * chance * (1 - chance))
    expected = before * span / days_before
    if deviations > TREND_DEVIATIONS and recent >= max(TREND_RATIO * expected, 3):
        return StoryState.RISING
    if deviations < -TREND_DEVIATIONS and recent * TREND_RATIO <= expected:
        return StoryState.FADING
    return StoryState.STEADY


def suggest_window(per_day: float) -> tuple[int, int]:
    """The shortest window, and its step, that holds enough articles for topics to show."""
    return next((choice for choice in WINDOW_CHOICES if choice[0] * per_day >= ARTICLES_PER_WINDOW), WINDOW_CHOICES[-1])
