"""Who rated a selection, and how far that can be trusted."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from math import sqrt

from django.db.models import Exists, OuterRef

from socialminer import wording
from socialminer.analysis.tone.models import Rater, RatingState
from socialminer.analysis.tone.tallies import ToneTally, groups_of
from socialminer.analysis.tone.verdicts import verdicts
from socialminer.corpus.brands import Brand
from socialminer.corpus.models import Domain, Tone
from socialminer.corpus.select.periods import Period
from socialminer.corpus.select.selection import UNKNOWN, Selection

SMALLEST_SAMPLE = 30
_Z = 1.96
# A vendor's share of the labels has to pass the far one of these before the rater is said to have changed.
_MOSTLY, _HARDLY = 2 / 3, 1 / 3


@dataclass(frozen=True)
class Accuracy:
    checked: int
    agreed: int

    @property
    def share(self) -> float | None:
        return self.agreed / self.checked if self.checked >= SMALLEST_SAMPLE else None

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%."""
        centre = self.agreed + _Z**2 / 2
        reach = _Z * sqrt(self.agreed * (self.checked - self.agreed) / max(self.checked, 1) + _Z**2 / 4)
        return (centre - reach) / (self.checked + _Z**2), (centre + reach) / (self.checked + _Z**2)

    def __str__(self) -> str:
        if self.share is None:
            return "Accuracy is not checked in this domain."
        share, low, high = map(wording.percent, (self.share, *self.interval))
        return (
            f"In a random sample of {self.checked:,}, {share} matched the analyst’s verdict (likely {low} to {high})."
        )


def accuracy(domain: Domain, brand: Brand) -> Accuracy:
    """Of today's automatic labels, on the articles that were drawn at random. Other corrections are no sample."""
    drawn = domain.judgements.filter(brand=brand.key, sampled=True).exclude(label="").values_list("article", flat=True)
    rated = [verdict for verdict in verdicts(domain, list(drawn))[brand].values() if verdict.automatic]
    return Accuracy(len(rated), sum(verdict.automatic == verdict.analyst for verdict in rated))


def draw_sample(domain: Domain, brand: Brand, size: int) -> list[int]:
    """Rated articles not drawn before. The draw is the same until it is judged, so it cannot be picked over."""
    articles = Selection(domain, brand=brand.key).articles()
    articles = articles.filter(Exists(Tone.objects.filter(article=OuterRef("pk"), brand=brand.key)))
    drawn = set(domain.judgements.filter(brand=brand.key, sampled=True).values_list("article", flat=True))
    ids = sorted(set(articles.values_list("pk", flat=True)) - drawn)
    return random.Random(f"{domain.pk}:{brand.key}:{len(drawn)}").sample(ids, min(size, len(ids)))


def rater_name(rater: Rater) -> str:
    if rater.model:
        return f"the model {rater.model.rstrip('/').rpartition('/')[2]}"
    taught = f", taught by {wording.counted(rater.learned_from, 'judgement')}" if rater.learned_from else ""
    return f"the built-in rater{taught}"


def rater_of(domain: Domain) -> Rater:
    """Without what it has learned, which is large."""
    return Rater.objects.filter(domain=domain).defer("words", "weights", "held_out").first() or Rater()


def rating_note(selection: Selection) -> str:
    """For under any figures: whose labels they are, and whether anyone has checked them."""
    counts: Counter[str] = Counter()
    for group in groups_of(selection):
        counts[group.origin] += group.articles
    machine = rater_name(rater_of(selection.domain))
    names = {"rater": machine, "stars": "their writers’ stars", "vendor": "a vendor", "analyst": "an analyst"}
    shares = "; ".join(f"{counts[origin]:,} by {name}" for origin, name in names.items() if counts[origin])
    return f"Rated: {shares}. {accuracy(selection.domain, selection.towards)}" if shares else "Nothing here is rated."


def why_unrated(tally: ToneTally) -> str:
    """A caption for the count of the articles that are not rated."""
    domain, unrated = tally.selection.domain, tally.counts[UNKNOWN]
    if not unrated:
        return ""
    if not RatingState.objects.filter(domain=domain, rated_revision=domain.revision).exists():
        return "Not all read yet"
    known = ["", *rater_of(domain).languages.split()]
    languages = tally.selection.but(sentiment=UNKNOWN).table("language").counts("language")
    foreign = sum(count for language, count in languages if language not in known)
    if foreign == unrated:
        return "In other languages"
    return f"{foreign:,} in other languages, the rest unclear" if foreign else "No clear passage to judge"


def rater_changes(selection: Selection, bars: Sequence[Period], rated: Sequence[int]) -> list[tuple[date, str]]:
    """The days from which a chart's labels come from someone else. `rated` is the count of labels in each bar."""
    vendor: Counter[date] = Counter()
    for group in groups_of(selection):
        if group.day and group.origin == "vendor":
            vendor[group.day] += group.articles
    changes, by_vendor = [], None
    for bar, count in zip(bars, rated, strict=True):
        if count:
            share = bar.total(vendor) / count
            now = share > (0.5 if by_vendor is None else _HARDLY if by_vendor else _MOSTLY)
            if by_vendor not in (None, now):
                changes.append((bar.start, f"From here, most labels are {'' if now else 'no longer '}a vendor’s."))
            by_vendor = now
    return changes
