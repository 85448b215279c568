"""A selection's articles counted by what they say of its brand. Each count is that of a Selection."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from socialminer.corpus.brands import OWN
from socialminer.corpus.columns import Table
from socialminer.corpus.facets import SENTIMENTS, Part
from socialminer.corpus.models import Story
from socialminer.corpus.remembering import remembered
from socialminer.corpus.selection import UNKNOWN, Selection
from socialminer.corpus.sql import id_array


@dataclass(frozen=True)
class Tally:
    selection: Selection
    counts: Counter[str] = field(default_factory=Counter)  # By the keys of SENTIMENTS.
    name: str = ""

    @property
    def total(self) -> int:
        return self.counts.total()

    @property
    def rated(self) -> int:
        return self.total - self.counts[UNKNOWN]

    @property
    def net(self) -> float | None:
        """Positive less negative, as a share of the rated: from -1 to 1."""
        return (self.counts["positive"] - self.counts["negative"]) / self.rated if self.rated else None

    @property
    def parts(self) -> list[Part]:
        return [Part(label, self.counts[key], self.selection.but(sentiment=key)) for key, label in SENTIMENTS.items()]


class Group(NamedTuple):
    day: date | None
    label: str  # A key of SENTIMENTS.
    origin: str  # "analyst", "vendor" or "rater".
    articles: int


@remembered
def groups_of(selection: Selection) -> list[Group]:
    table = _table(selection)
    judged = selection.domain.judgements.filter(brand=selection.brand if selection.rival else OWN).values("article")
    origins = {"analyst": table.holding(id_array(judged))}
    if not selection.rival:
        origins["vendor"] = table.labelled("vendor_sentiment", bool)
    rows = table.with_labels("origin", origins).counts("day", "sentiment", "origin")
    return [Group(day, label or UNKNOWN, origin or "rater", count) for day, label, origin, count in rows]


def tally(selection: Selection, name: str = "") -> Tally:
    counts = _table(selection).counts("sentiment")
    return Tally(selection, Counter({label or UNKNOWN: count for label, count in counts}), name)


def by_day(selection: Selection) -> dict[date | None, Counter[str]]:
    """Undated articles are under None."""
    counts: dict[date | None, Counter[str]] = defaultdict(Counter)
    for group in groups_of(selection):
        counts[group.day][group.label] += group.articles
    return dict(counts)


def by_story(selection: Selection, limit: int) -> list[Tally]:
    """The stories with the most praise and complaint."""
    table = _table(selection)
    muted = set(selection.domain.stories.filter(muted=True).values_list("pk", flat=True))
    heated = table.labelled("sentiment", lambda label: label in ("positive", "negative"))
    heat = dict(table.take(heated, ["story"]).largest("story"))
    by_size = (pk for pk, _ in table.largest("story") if pk not in muted)
    leading = sorted(by_size, key=lambda pk: -heat.get(pk, 0))[:limit]
    stories = Story.objects.in_bulk(leading)
    tallies = {pk: Tally(selection.but(story=pk), name=stories[pk].name) for pk in leading if pk in stories}
    for pk, label, count in table.take(table.among("story", tallies)).counts("story", "sentiment"):
        tallies[pk].counts[label or UNKNOWN] = count
    return list(tallies.values())


def _table(selection: Selection) -> Table:
    """One for all the counts here, so that a page reads it once."""
    return selection.table("day", "story", "sentiment", "vendor_sentiment")
