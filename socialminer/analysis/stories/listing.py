"""The stories of a selection, with their counts and their state."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from socialminer.corpus.models import Story
from socialminer.corpus.selection import Selection
from socialminer.corpus.sql import id_list
from socialminer.mining.stories.shape import SPANS_BEFORE, State, state_of


@dataclass(frozen=True)
class StoryCount:
    story: Story  # With its `record`: the first and last day of its whole life.
    selection: Selection  # Holds exactly `count` articles.
    count: int
    daily: dict[date, int]
    state: State  # On the selection's last day.


def stories_in(
    selection: Selection, *, limit: int | None = None, muted: bool = False, states: Iterable[str] = ()
) -> list[StoryCount]:
    """Largest first. Muted stories are left out unless `muted`; `states` keeps only stories in one of these."""
    tally = Tally(selection)
    return tally.counts(tally.ranked(muted=muted, states=tuple(states))[:limit])


class Tally:
    """Every story's count in a selection, from a fixed number of queries. Stories are loaded only when asked for."""

    def __init__(self, selection: Selection) -> None:
        self.selection = selection
        domain = selection.domain
        self.span = domain.window_days
        self.today = state_day(selection)
        lookback = self.today - timedelta(days=(SPANS_BEFORE + 1) * self.span)
        widened = selection.but(start=min(selection.start, lookback)) if selection.start else selection
        self.curves: dict[int | None, dict[date, int]] = defaultdict(dict)
        self.sizes: Counter[int] = Counter()
        for day, story, count in widened.daily_story_counts():
            self.curves[story][day] = count
            if story and day >= (selection.start or day):
                self.sizes[story] += count
        if not selection.start and not selection.end:
            # An undated article has no story of its own, but may be in one through its thread or an edit.
            self.sizes.update(
                selection.but(undated=True).articles().exclude(story=None).values_list("story", flat=True)
            )

    def ranked(self, *, muted: bool = False, states: tuple[str, ...] = (), **filters: object) -> list[int]:
        """Story ids, largest first. `filters` are look-ups on Story."""
        stories = Story.objects.filter(pk__in=id_list(self.sizes), **filters)
        rows = (stories if muted else stories.filter(muted=False)).values_list("pk", "record__first_day")
        chosen = [pk for pk, first_day in rows if not states or self._state(pk, first_day) in states]
        return sorted(chosen, key=lambda pk: (-self.sizes[pk], pk))

    def counts(self, ids: Sequence[int]) -> list[StoryCount]:
        stories = {story.pk: story for story in Story.objects.filter(pk__in=id_list(ids)).select_related("record")}
        start = self.selection.start or date.min
        return [
            StoryCount(
                stories[pk],
                self.selection.but(story=pk),
                self.sizes[pk],
                {day: count for day, count in self.curves[pk].items() if day >= start},
                self._state(pk, stories[pk].record.first_day),
            )
            for pk in ids
        ]

    def _state(self, story: int, first_day: date | None) -> State:
        curve = {day.toordinal(): count for day, count in self.curves[story].items()}
        first = min([*curve, (first_day or self.today).toordinal()])
        return state_of(curve, first, self.today.toordinal(), self.span)


def state_day(selection: Selection) -> date:
    """The selection's last day on which the domain has any mention: a file that ends in May is not fading in June."""
    domain = selection.domain
    days = domain.days.filter(mentions__gt=0, date__lte=selection.end or date.max)
    return days.order_by("date").values_list("date", flat=True).last() or domain.today()
