"""A selection's articles counted by what they say of its brand. Each count is that of a Selection."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

from django.db.models import Case, Count, F, OuterRef, Q, Subquery, Value, When

from socialminer.corpus.brands import OWN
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


class Group(NamedTuple):
    day: date | None
    story: int | None
    label: str  # A key of SENTIMENTS.
    origin: str  # "analyst", "vendor" or "rater".
    articles: int


def groups_of(selection: Selection) -> list[Group]:
    """The one pass over the articles that every count here comes from. Pass it on to avoid a second."""
    towards = RivalSentiment.objects.filter(rival=selection.rival, article=OuterRef("pk")).values("sentiment")
    judged = selection.domain.judgements.filter(brand=selection.brand if selection.rival else OWN).values("article")
    origins = [When(pk__in=judged, then=Value("analyst"))]
    if not selection.rival:
        origins.append(When(~Q(vendor_sentiment=""), then=Value("vendor")))
    labelled = selection.articles().annotate(
        label=Subquery(towards) if selection.rival else F("sentiment"), origin=Case(*origins, default=Value("rater"))
    )
    rows = labelled.order_by().values_list("day", "story", "label", "origin").annotate(count=Count("*"))
    return [Group(day, story, label or UNKNOWN, origin, count) for day, story, label, origin, count in rows]


def tally(selection: Selection, groups: list[Group] | None = None, name: str = "") -> Tally:
    return Tally(selection, sum(by_day(selection, groups).values(), Counter()), name)


def by_day(selection: Selection, groups: list[Group] | None = None) -> dict[date | None, Counter[str]]:
    """Undated articles are under None."""
    return _by("day", groups or groups_of(selection))


def by_story(selection: Selection, limit: int, groups: list[Group] | None = None) -> list[Tally]:
    """The stories with the most praise and complaint."""
    counts = _by("story", groups or groups_of(selection))
    muted = set(selection.domain.stories.filter(muted=True).values_list("pk", flat=True))
    heat = {pk: labels["positive"] + labels["negative"] for pk, labels in counts.items() if pk and pk not in muted}
    leading = sorted(heat, key=lambda pk: (-heat[pk], -counts[pk].total(), pk))[:limit]
    stories = Story.objects.in_bulk(leading)
    return [Tally(selection.but(story=pk), counts[pk], stories[pk].name) for pk in leading if pk in stories]


def _by(key: str, groups: list[Group]) -> dict[Any, Counter[str]]:
    counts: dict[Any, Counter[str]] = defaultdict(Counter)
    for group in groups:
        counts[getattr(group, key)][group.label] += group.articles
    return dict(counts)
