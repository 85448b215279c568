"""Two periods side by side for every brand, on the sources that covered all of it."""

from dataclasses import dataclass
from datetime import date, timedelta

from socialminer.analysis.contrasts.basis import Basis
from socialminer.analysis.contrasts.shares import (
    PeriodComparison,
    compare_periods,
    compared_articles,
    coverages_for,
    coverages_of,
    shares_of,
)
from socialminer.analysis.opinion.tallies import tally
from socialminer.corpus import facets
from socialminer.corpus.brands import brands_of
from socialminer.corpus.facets import Part
from socialminer.corpus.models import Domain
from socialminer.corpus.periods import Period, main_period
from socialminer.corpus.selection import Selection

LONGEST_DEFAULT = 28
STORIES_SHOWN = 6


@dataclass(frozen=True)
class Row:
    name: str
    comparison: PeriodComparison
    percents: tuple[float | None, ...]  # Its share of voice in each period.

    @property
    def points(self) -> float | None:
        before, after = self.percents
        if before is None or after is None or not self.comparison.basis.is_comparable:
            return None
        return round(after - before, 1)

    def sentiments(self) -> list[list[Part]]:
        return [tally(one.selection).rated_parts for one in self.comparison.counts]


@dataclass(frozen=True)
class BeforeAfter:
    before: Period
    after: Period
    basis: Basis
    rows: list[Row]  # The own brand first.

    def shortfall(self) -> str:
        return next(filter(None, (one.shortfall for row in self.rows for one in row.comparison.counts)), "")

    def stories(self) -> list[tuple[Period, list[Part]]]:
        """The first row's leading stories in each period."""
        counts = self.rows[0].comparison.counts
        return [(one.period, facets.by_story(one.selection, STORIES_SHOWN)) for one in counts]


def before_and_after(selection: Selection, before: Period, after: Period) -> BeforeAfter:
    """A row for each brand. A domain without rivals has one row, and so has a selection that has chosen its brand."""
    brands = brands_of(selection.domain)
    if selection.brand or len(brands) == 1:
        basis = coverages_for(selection).basis([before, after])
        name = next((brand.name for brand in brands if brand.key == selection.brand), "All mentions")
        row = Row(name, compare_periods(selection, [before, after], basis), (None, None))
        return BeforeAfter(before, after, basis, [row])
    coverages = coverages_of(selection.domain)
    basis = coverages.basis([before, after])
    compared = [compare_periods(selection.but(brand=brand.key), [before, after], basis) for brand in brands]
    columns = []
    for side, period in enumerate([before, after]):
        # Where the sources changed between the periods, each may still have been read alike for all brands.
        shown = basis.is_comparable or _is_even(coverages.basis([period], for_shares=True))
        shown = shown and not any(one.counts[side].shortfall for one in compared)
        columns.append(shares_of(brands, [one.counts[side].count if shown else 0 for one in compared]))
    names = (brand.name for brand in brands)
    return BeforeAfter(before, after, basis, list(map(Row, names, compared, zip(*columns, strict=True))))


def _is_even(basis: Basis) -> bool:
    return basis.is_comparable and not basis.left_out


def latest_period(domain: Domain) -> Period:
    """The latest whole days that have as many before them; whole weeks if possible, so that weekdays weigh alike."""
    held = whole_days(domain)
    return Period(held.end - timedelta(_length(len(held) // 2) - 1), held.end)


def around(domain: Domain, day: date) -> Period | None:
    """From a milestone on, as long as there are days on both sides of it."""
    held = whole_days(domain)
    available = min((day - held.start).days, (held.end - day).days + 1)
    return Period(day, day + timedelta(_length(available) - 1)) if available > 0 else None


def _length(available: int) -> int:
    return min(available // 7 * 7, LONGEST_DEFAULT) or max(available, 1)


def whole_days(domain: Domain) -> Period:
    """The days that hold articles, up to yesterday."""
    yesterday = domain.today() - timedelta(1)
    counts = compared_articles(domain).but(end=yesterday).daily_counts()
    return main_period(counts) or Period(yesterday, yesterday)
