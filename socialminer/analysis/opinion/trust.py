"""Who rated a selection, and how far that can be trusted."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from math import sqrt

from django.db.models import Q

from socialminer import wording
from socialminer.analysis.opinion.judging import brand_of
from socialminer.analysis.opinion.models import Rater, Rating, in_force
from socialminer.analysis.opinion.tallies import groups_of
from socialminer.analysis.opinion.verdicts import verdicts
from socialminer.corpus.brands import Brand
from socialminer.corpus.models import Domain, Standing
from socialminer.corpus.periods import Period
from socialminer.corpus.selection import UNKNOWN, Selection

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
    rated = [verdict for verdict in verdicts(list(drawn), brand).values() if verdict.automatic]
    return Accuracy(len(rated), sum(verdict.automatic == verdict.analyst for verdict in rated))


def draw_sample(domain: Domain, brand: Brand, size: int) -> list[int]:
    """Rated articles not drawn before. The draw is the same until it is judged, so it cannot be picked over."""
    rated = Q(pk__in=Rating.objects.filter(brand=brand.key, article__domain=domain).values("article"))
    articles = Selection(domain, brand=brand.collection_key).articles()
    articles = articles.filter(rated if brand.rival else rated | ~Q(vendor_sentiment=""))
    drawn = set(domain.judgements.filter(brand=brand.key, sampled=True).values_list("article", flat=True))
    ids = sorted(set(articles.values_list("pk", flat=True)) - drawn)
    return random.Random(f"{domain.pk}:{brand.key}:{len(drawn)}").sample(ids, min(size, len(ids)))


def rater_name(rater: Rater) -> str:
    if rater.model:
        return f"the model {rater.model.rstrip('/').rpartition('/')[2]}"
    taught = f", taught by {wording.counted(rater.learned_from, 'judgement')}" if rater.learned_from else ""
    return f"the built-in rater{taught}"


def raters_of(domain: Domain) -> list[Rater]:
    """Oldest first."""
    return list(domain.raters.defer("words", "weights", "held_out").order_by("pk"))


def rating_note(selection: Selection) -> str:
    """For under any figures: whose labels they are, and whether anyone has checked them."""
    rated = [group for group in groups_of(selection) if group.label != UNKNOWN]
    raters = raters_of(selection.domain)
    used = {in_force(raters, day) for day in {group.day for group in rated if group.origin == "rater" and raters}}
    machine = ", then ".join(dict.fromkeys(rater_name(rater) for rater in raters if rater in used))
    names = {"rater": machine, "vendor": "a vendor", "analyst": "an analyst"}
    counts = {name: sum(group.articles for group in rated if group.origin == origin) for origin, name in names.items()}
    shares = "; ".join(f"{count:,} by {name}" for name, count in counts.items() if count)
    checked = accuracy(selection.domain, brand_of(selection.domain, selection.brand))
    return f"Rated: {shares}. {checked}" if shares else "Nothing here is rated."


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
    for earlier, rater in pairwise(raters_of(selection.domain)):
        if rater.since and bars[0].start < rater.since <= bars[-1].end and _differ(earlier, rater):
            changes.append((rater.since, f"From here, rated by {rater_name(rater)}."))
    return sorted(changes)


def is_past_behind(domain: Domain) -> bool:
    """Whether earlier months were rated without what the newest rater knows."""
    raters = raters_of(domain)
    if len(raters) < 2 or not any(_differ(earlier, raters[-1]) for earlier in raters[:-1]):
        return False
    return domain.articles.filter(standing=Standing.MENTION, day__lt=raters[-1].since).exists()


def _differ(one: Rater, other: Rater) -> bool:
    return one.model != other.model or bool(one.learned_from or other.learned_from)
