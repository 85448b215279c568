"""Two periods side by side for every brand, on the sources that covered all of it."""

from dataclasses import dataclass
from datetime import date, timedelta

from socialminer.analysis.contrasts.basis import Basis
from socialminer.analysis.contrasts.shares import PeriodComparison, compare_periods, coverages_of, percentages
from socialminer.corpus import facets
from socialminer.corpus.facets import Part
from socialminer.corpus.models import Domain
from socialminer.corpus.periods import Period, main_period
from socialminer.corpus.selection import UNKNOWN, Selection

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
        found = (facets.by_property(one.selection)["sentiment"] for one in self.comparison.counts)
        return [[part for part in parts if part.selection.sentiment != UNKNOWN] for parts in found]


@dataclass(frozen=True)
class BeforeAfter:
    before: Period
    after: Period
    basis: Basis
    rows: list[Row]  # The own brand first.

    def stories(self) -> list[tuple[Period, list[Part]]]:
        """The own brand's leading stories in each period."""
        counts = self.rows[0].comparison.counts
        return [(one.period, facets.by_story(one.selection, STORIES_SHOWN)) for one in counts]


def before_and_after(selection: Selection, before: Period, after: Period) -> BeforeAfter:
    """A domain without rivals has one row, of all its mentions."""
    coverages = coverages_of(selection.domain)
    basis, has_rivals = coverages.basis([before, after]), len(coverages.brands) > 1
    selections = {brand.name: selection.but(brand=brand.key) for brand in coverages.brands}
    compared = {
        name: compare_periods(one, [before, after], basis)
        for name, one in (selections if has_rivals else {"All mentions": selection}).items()
    }
    columns = []
    for side, period in enumerate([before, after]):
        # Where the sources changed between the periods, each may still have been read alike for all brands.
        shown = has_rivals and (basis.is_comparable or _is_even(coverages.basis([period], for_shares=True)))
        columns.append(percentages([one.counts[side].count * shown for one in compared.values()]))
    return BeforeAfter(before, after, basis, list(map(Row, compared, compared.values(), zip(*columns, strict=True))))


def _is_even(basis: Basis) -> bool:
    return basis.is_comparable and not basis.left_out


def latest_period(domain: Domain) -> Period:
    """The latest whole days that have as many before them; whole weeks if possible, so that weekdays weigh alike."""
    held = _whole_days(domain)
    return Period(held.end - timedelta(_length(len(held) // 2) - 1), held.end)


def around(domain: Domain, day: date) -> Period | None:
    """From a milestone on, as long as there are days on both sides of it."""
    held = _whole_days(domain)
    available = min((day - held.start).days, (held.end - day).days + 1)
    return Period(day, day + timedelta(_length(available) - 1)) if available > 0 else None


def _length(available: int) -> int:
    return min(available // 7 * 7, LONGEST_DEFAULT) or max(available, 1)


def _whole_days(domain: Domain) -> Period:
    yesterday = domain.today() - timedelta(1)
    counts = Selection(domain, end=yesterday).daily_counts()
    return main_period(counts) or Period(yesterday, yesterday)
