"""The stories of a selection, with their counts and their state."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import Any

from socialminer.corpus.models import Domain, Story
from socialminer.corpus.periods import Period
from socialminer.corpus.selection import Selection
from socialminer.corpus.sql import id_list
from socialminer.mining.stories.shape import SPANS_BEFORE, State, state_of
from socialminer.mining.text.words import content_words

CHOICES = 20


@dataclass(frozen=True)
class StoryCount:
    story: Story  # With its `record`: the first and last day of its whole life.
    selection: Selection  # Holds exactly `count` articles.
    count: int
    daily: dict[date, int]
    state: State  # On the selection's last day.
    has_ended: bool  # Fading, and silent for so long that it has faded.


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

    @property
    def period(self) -> Period | None:
        """From the selection's first mention to its last."""
        start = self.selection.start or date.min
        days = {day for curve in self.curves.values() for day in curve if day >= start}
        return Period(min(days), max(days)) if days else None

    def ranked(
        self,
        *,
        muted: bool = False,
        only_muted: bool = False,
        states: tuple[str, ...] = (),
        kind: str = "",
        name: str = "",
    ) -> list[int]:
        """Story ids, largest first. `name` is any part of a name."""
        return [
            pk
            for pk, (its_name, its_kind, is_muted, first_day) in self._facts.items()
            if (is_muted if only_muted else muted or not is_muted)
            and kind in ("", its_kind)
            and name.casefold() in its_name.casefold()
            and (not states or self._state(pk, first_day) in states)
        ]

    @cached_property
    def _facts(self) -> dict[int, list[Any]]:
        stories = Story.objects.filter(pk__in=id_list(self.sizes))
        rows = stories.values_list("pk", "name", "kind", "muted", "record__first_day")
        return {pk: facts for pk, *facts in sorted(rows, key=lambda row: (-self.sizes[row[0]], row[0]))}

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
                (self.today - max(self.curves[pk], default=self.today)).days >= SPANS_BEFORE * self.span,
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
    dates = days.order_by("date").values_list("date", flat=True)
    # An article dated in the future must not move the present.
    return dates.filter(date__lte=domain.today()).last() or dates.last() or domain.today()


def stories_near(domain: Domain, text: str, day: date | None, *, search: str = "", without: int = 0) -> list[Story]:
    """Stories to offer for a merge or a move: first by words shared with `text`, then by nearness to `day`."""
    living = domain.stories.exclude(record__first_day=None).exclude(pk=without)
    rows: list[Any] = list(living.values_list("pk", "name", "record__first_day", "record__last_day"))
    stems = {pk: {word.stem for word in content_words(name)} for pk, name, *_ in rows}
    uses = Counter(stem for own in stems.values() for stem in own)
    # The brand is in most names, and tells nothing.
    telling = {word.stem for word in content_words(text) if uses[word.stem] <= max(len(rows) / 10, 3)}

    def remoteness(row: tuple[int, str, date, date]) -> tuple[int, int, int]:
        pk, _, first, last = row
        return -len(telling & stems[pk]), max((first - day).days, (day - last).days, 0) if day else 0, pk

    named = (row for row in rows if search.strip().casefold() in row[1].casefold())
    ids = [row[0] for row in sorted(named, key=remoteness)[:CHOICES]]
    stories = living.select_related("record").in_bulk(ids)
    return [stories[pk] for pk in ids]
