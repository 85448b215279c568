"""A selection's articles counted by what they say of its brand. Each count is that of a Selection."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from django.db.models import Count, F, OuterRef, Subquery

from socialminer.corpus.facets import SENTIMENTS, Part
from socialminer.corpus.models import Story
from socialminer.corpus.selection import UNKNOWN, Selection
from socialminer.corpus.workbench.models import RivalSentiment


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


def tally(selection: Selection, name: str = "") -> Tally:
    return Tally(selection, _grouped(selection, "domain")[selection.domain.pk], name)


def by_day(selection: Selection) -> dict[date | None, Counter[str]]:
    """Undated articles are under None."""
    return dict(_grouped(selection, "day"))


def by_story(selection: Selection, limit: int) -> list[Tally]:
    """The stories with the most praise and complaint."""
    groups = _grouped(selection, "story")
    muted = set(selection.domain.stories.filter(muted=True).values_list("pk", flat=True))
    heat = {pk: counts["positive"] + counts["negative"] for pk, counts in groups.items() if pk and pk not in muted}
    leading = sorted(heat, key=lambda pk: (-heat[pk], -groups[pk].total(), pk))[:limit]
    stories = Story.objects.in_bulk(leading)
    return [Tally(selection.but(story=pk), groups[pk], stories[pk].name) for pk in leading if pk in stories]


def _grouped(selection: Selection, column: str) -> dict[Any, Counter[str]]:
    towards = RivalSentiment.objects.filter(rival=selection.rival, article=OuterRef("pk")).values("sentiment")
    labelled = selection.articles().annotate(label=Subquery(towards) if selection.rival else F("sentiment"))
    groups: dict[Any, Counter[str]] = defaultdict(Counter)
    for key, label, count in labelled.order_by().values_list(column, "label").annotate(count=Count("*")):
        groups[key][label or UNKNOWN] += count
    return groups
