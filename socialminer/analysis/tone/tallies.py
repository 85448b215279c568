"""The articles about a brand, counted by their tone towards it. Each count is that of a Selection."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from socialminer.corpus.brands import Brand, brands_of
from socialminer.corpus.models import Story
from socialminer.corpus.select.columns import ColumnTable, tone_towards, tones_in
from socialminer.corpus.select.facets import SENTIMENTS, Part
from socialminer.corpus.select.periods import Period
from socialminer.corpus.select.request_cache import cached_per_request
from socialminer.corpus.select.selection import UNKNOWN, Selection

FEWEST_RATED = 30


@dataclass(frozen=True)
class ToneTally:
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
    def shortfall(self) -> str:
        """Why only counts may be shown, if that is so. Every percentage of tone, wherever it appears, passes here."""
        if self.rated < FEWEST_RATED:
            return f"fewer than {FEWEST_RATED} articles are rated"
        return "under half of the articles are rated" if 2 * self.rated < self.total else ""

    @property
    def shares(self) -> dict[str, float] | None:
        """Of the rated articles."""
        return None if self.shortfall else {key: self.counts[key] / self.rated for key in SENTIMENTS if key != UNKNOWN}

    @property
    def net(self) -> float | None:
        """Positive less negative, as a share of the rated: from -1 to 1."""
        return None if self.shortfall else (self.counts["positive"] - self.counts["negative"]) / self.rated

    @property
    def parts(self) -> list[Part]:
        return [Part(label, self.counts[key], self.selection.but(sentiment=key)) for key, label in SENTIMENTS.items()]

    @property
    def rated_parts(self) -> list[Part]:
        return [part for part in self.parts if part.count and part.selection.sentiment != UNKNOWN]


class ToneGroup(NamedTuple):
    day: date | None
    label: str  # A key of SENTIMENTS.
    origin: str  # As `Tone.origin`; empty where there is no label.
    articles: int


@cached_per_request
def groups_of(selection: Selection) -> list[ToneGroup]:
    key = selection.towards.key
    table = _table(selection).with_labels("origin", "tones", lambda text: tone_towards(key, text).origin)
    return list(map(ToneGroup._make, table.counts("day", "sentiment", "origin")))


def tally(selection: Selection, name: str = "") -> ToneTally:
    return ToneTally(selection.about_brand(), Counter(dict(_table(selection).counts("sentiment"))), name)


def by_brand(selection: Selection) -> list[ToneTally]:
    """The own brand first."""
    shared = selection.without("brand", "rival_story")
    return [
        tally(selection if brand == selection.towards else shared.but(brand=brand.key), brand.name)
        for brand in brands_of(selection.domain)
    ]


def leading_brand(selection: Selection) -> Brand:
    """The selected brand, or else the one that most of the articles are rated for."""
    brands = brands_of(selection.domain)
    if len(brands) == 1 or selection.brand == selection.towards.key or selection.sentiment:
        return selection.towards
    counts: Counter[str] = Counter()
    for text, count in selection.table("tones").counts("tones"):
        counts.update(dict.fromkeys(tones_in(text), count))
    return max(brands, key=lambda brand: counts[brand.key])


def curves_of(selection: Selection) -> dict[str, Counter[date]]:
    """For each key of SENTIMENTS, its articles by day."""
    curves = {key: Counter[date]() for key in SENTIMENTS}
    for group in groups_of(selection):
        if group.day:
            curves[group.label][group.day] += group.articles
    return curves


def by_period(selection: Selection, periods: Sequence[Period]) -> list[ToneTally]:
    curves, about = curves_of(selection), selection.about_brand()
    counts = (Counter({key: period.total(curve) for key, curve in curves.items()}) for period in periods)
    return list(map(ToneTally, (about.but(start=period.start, end=period.end) for period in periods), counts))


def by_story(selection: Selection, limit: int) -> list[ToneTally]:
    """The stories with the most praise and complaint."""
    table, about = _table(selection), selection.about_brand()
    muted = set(selection.domain.stories.filter(muted=True).values_list("pk", flat=True))
    heated = table.labelled("sentiment", lambda label: label in ("positive", "negative"))
    heat = dict(table.take(heated, ["story"]).largest("story"))
    by_size = (pk for pk, _ in table.largest("story") if pk not in muted)
    leading = sorted(by_size, key=lambda pk: -heat.get(pk, 0))[:limit]
    stories = Story.objects.in_bulk(leading)
    tallies = {pk: ToneTally(about.but(story=pk), name=stories[pk].name) for pk in leading if pk in stories}
    for pk, label, count in table.take(table.among("story", tallies)).counts("story", "sentiment"):
        tallies[pk].counts[label] = count
    return list(tallies.values())


@cached_per_request
def _table(selection: Selection) -> ColumnTable:
    """One for all the counts here, so that a page reads it once."""
    table, key = selection.about_brand().table("day", "story", "tones"), selection.towards.key
    return table.with_labels("sentiment", "tones", lambda text: tone_towards(key, text).label or UNKNOWN)
