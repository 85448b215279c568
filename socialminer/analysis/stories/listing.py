"""The stories of a selection, with their counts and their state."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from socialminer.analysis.stories.models import StoryRecord
from socialminer.analysis.topics.reading_lists import reading_table
from socialminer.analysis.volume.coverage import reach_of
from socialminer.corpus.db import id_list
from socialminer.corpus.models import Article, Domain, Story
from socialminer.corpus.select.columns import ColumnTable
from socialminer.corpus.select.periods import Period
from socialminer.corpus.select.selection import Selection
from socialminer.mining.curves import SPANS_BEFORE, StoryState, state_of
from socialminer.mining.query.compose import from_groups
from socialminer.mining.text.titles import bare_title
from socialminer.mining.text.words import Word, all_words, content_words

CHOICES = 20

MOST_PHASES = 6
MIN_PHASE = 4
TERMS = 7
SAMPLE, BACKGROUND_SAMPLE = 600, 400
_COLUMNS = ("title", "lead", "outlet__name", "language")


@dataclass(frozen=True)
class StoryCount:
    story: Story  # With its `record`: the first and last day of its whole life.
    selection: Selection  # Holds exactly `count` articles.
    count: int
    daily: dict[date, int]
    state: StoryState  # On the selection's last day.
    has_ended: bool  # Fading, and silent for so long that it has faded.


@dataclass(frozen=True)
class PhaseTerm:
    word: str
    selection: Selection
    is_new: bool  # No earlier phase had it among its terms.


@dataclass(frozen=True)
class Phase:
    selection: Selection
    count: int
    terms: list[PhaseTerm]


def stories_in(
    selection: Selection, *, limit: int | None = None, muted: bool = False, states: Iterable[str] = ()
) -> list[StoryCount]:
    """Largest first. Muted stories are left out unless `muted`; `states` keeps only stories in one of these."""
    tally = StoryTally(selection)
    return tally.counts(tally.ranked(muted=muted, states=tuple(states))[:limit])


class StoryTally:
    """Every story's count in a selection, from a fixed number of queries. Stories are loaded only when asked for."""

    def __init__(self, selection: Selection) -> None:
        self.selection = selection
        self.span = selection.domain.window_days
        self.today = state_day(selection)
        self._collected = _collected_days(selection, self.today, (SPANS_BEFORE + 1) * self.span)
        widened = selection.but(start=min(selection.start, self._collected[0])) if selection.start else selection
        self._widened = widened.table("day", "story")
        # With no dates, undated articles count too: one may be in a story through its thread or an edit.
        self._table = self._from(selection.start) if selection.start else self._widened
        self.sizes = Counter(dict(self._table.largest("story")))

    @property
    def period(self) -> Period | None:
        """From the selection's first mention to its last."""
        days = self._table["day"][self._table["day"] > 0]
        return Period(date.fromordinal(days.min()), date.fromordinal(days.max())) if len(days) else None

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
        ids = [pk for pk in self.sizes if (pk in self._muted if only_muted else muted or pk not in self._muted)]
        if kind or name:
            of_kind = Story.objects.filter(pk__in=id_list(ids), kind__in=[kind] if kind else Story.Kind.values)
            named = {pk for pk, text in of_kind.values_list("pk", "name") if name.casefold() in text.casefold()}
            ids = [pk for pk in ids if pk in named]
        return [pk for pk in ids if self._states.get(pk, StoryState.FADING) in states] if states else ids

    def counts(self, ids: Sequence[int]) -> list[StoryCount]:
        stories = {story.pk: story for story in Story.objects.filter(pk__in=id_list(ids)).select_related("record")}
        curves, start = self.curves(ids), self.selection.start or date.min
        return [
            StoryCount(
                stories[pk],
                self.selection.but(story=pk),
                self.sizes[pk],
                {day: count for day, count in curves[pk].items() if day >= start},
                self._state(curves[pk], stories[pk].record.first_day),
                -self._number(max(curves[pk], default=self.today)) >= SPANS_BEFORE * self.span,
            )
            for pk in ids
            if pk in stories
        ]

    def curves(self, ids: Iterable[int]) -> dict[int, dict[date, int]]:
        """They may begin before the selection, with the days that decide a state."""
        return curves_in(self._widened.take(self._widened.among("story", ids)))

    @cached_property
    def _muted(self) -> set[int]:
        return set(self.selection.domain.stories.filter(muted=True).values_list("pk", flat=True))

    @cached_property
    def _states(self) -> dict[int, StoryState]:
        """Of the stories with articles in the latest days or with none that is dated. All others are fading."""
        curves = curves_in(self._from(self._collected[0]))
        undated = np.unique(self._table["story"][self._table["day"] == 0]).tolist()
        records = StoryRecord.objects.filter(story__in=id_list({*curves, *undated}))
        return {pk: self._state(curves[pk], first_day) for pk, first_day in records.values_list("story", "first_day")}

    def _from(self, day: date) -> ColumnTable:
        return self._widened.take(self._widened["day"] >= day.toordinal())

    def _state(self, curve: dict[date, int], first_day: date | None) -> StoryState:
        numbered = {self._number(day): count for day, count in curve.items() if day >= self._collected[0]}
        return state_of(numbered, self._number(min([*curve, first_day or self.today])), 0, self.span)

    def _number(self, day: date) -> int:
        """Today is 0. Days on which nothing was collected are skipped, or a gap would make every story fade."""
        if day >= self.today:
            return (day - self.today).days
        return bisect_right(self._collected, day) - len(self._collected)


def curves_in(table: ColumnTable) -> dict[int, dict[date, int]]:
    """By story, its count on each day that has any."""
    curves: dict[int, dict[date, int]] = defaultdict(dict)
    for story, day, count in table.counts("story", "day"):
        if story and day:
            curves[story][day] = count
    return curves


def _collected_days(selection: Selection, last: date, count: int) -> list[date]:
    """So many, oldest first, ending with `last`."""
    reach = reach_of(selection)
    earlier = map(date.fromordinal, range(last.toordinal() - 1, 0, -1))
    known = (day for day in earlier if not (reach.period and day in reach.period and reach.is_blank(day)))
    return [last, *islice(known, count - 1)][::-1]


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


def phases_of(selection: Selection, daily: dict[date, int]) -> list[Phase]:
    """Stretches of about equal volume, each with the words that it has and the domain at large does not."""
    if not daily:
        return []
    domain = selection.domain
    # Families are hashes, so their order is a fair sample, and copies lie together.
    table = reading_table(selection)
    openers = table.take((table["in_thread"] == 0) & (table["day"] > 0), ["family"])
    sampled = openers.ids[np.argsort(openers["family"], kind="stable")[:SAMPLE]]
    sample = Article.objects.filter(pk__in=id_list(sampled.tolist())).order_by("pk")
    texts = [(day, _words(*rest)) for day, *rest in sample.values_list("day", *_COLUMNS)]
    around = Selection(domain, end=max(daily)).articles().order_by("-day", "-published", "-pk")[:BACKGROUND_SAMPLE]
    rest = [_words(*row) for story, *row in around.values_list("story", *_COLUMNS) if story != selection.story]
    usual = Counter(stem for words in rest for stem in words)
    banned = {word.stem for text in domain.topic_settings.get("stop_words", ()) for word in all_words(text)}

    phases: list[Phase] = []
    seen: set[str] = set()
    for start, end, count in _stretches(daily):
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        for words in (words for day, words in texts if start <= day <= end):
            for stem in words.keys() - banned:
                spellings[stem][words[stem].lower] += 1
        weights = {
            stem: used.total() * math.log((len(rest) + 10) / (usual[stem] + 1 + len(rest) / 50))
            for stem, used in spellings.items()
            if used.total() > 1 and 2 * usual[stem] <= len(rest)
        }
        within = selection.but(start=start, end=end)
        stems = sorted(weights, key=lambda stem: (-weights[stem], stem))[:TERMS]
        terms = [
            PhaseTerm(
                spellings[stem].most_common(1)[0][0],
                within.searching(from_groups([sorted(spellings[stem])])),
                is_new=bool(phases) and stem not in seen,
            )
            for stem in stems
        ]
        seen.update(stems)
        phases.append(Phase(within, count, terms))
    return phases


def _words(title: str, lead: str, outlet: str | None, language: str) -> dict[str, Word]:
    words = content_words(bare_title(title, outlet or "") or lead, language)
    return {word.stem: word for word in words if not word.text.isdigit()}


def _stretches(daily: dict[date, int]) -> list[tuple[date, date, int]]:
    target = max(sum(daily.values()) / MOST_PHASES, MIN_PHASE)
    stretches: list[tuple[date, date, int]] = []
    left = sum(daily.values())
    for day, count in sorted(daily.items()):
        if stretches and (stretches[-1][2] < target or left < MIN_PHASE):
            stretches[-1] = (stretches[-1][0], day, stretches[-1][2] + count)
        else:
            stretches.append((day, day, count))
        left -= count
    return stretches
