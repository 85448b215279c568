"""Share of voice, and periods against each other, counted on the sources that `basis` says covered them all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from socialminer.analysis.compare.basis import Basis, Coverages
from socialminer.analysis.tone.tallies import tally
from socialminer.analysis.volume.coverage import DailyReach, reach_of
from socialminer.corpus import brands
from socialminer.corpus.brands import Brand, brands_of
from socialminer.corpus.models import Domain
from socialminer.corpus.select import facets
from socialminer.corpus.select.facets import Part
from socialminer.corpus.select.periods import Period, main_period
from socialminer.corpus.select.selection import Selection

OVERLAP_RULE = "An article that names several brands counts once for each."
SHORTEST_COMMON = 7
DEFAULT_LENGTHS = (28, 14, 7, 3, 1)

LONGEST_DEFAULT = 28
STORIES_SHOWN = 6


@dataclass(frozen=True)
class BrandVoice:
    brand: Brand
    selection: Selection
    daily: dict[date, int]
    percent: float | None  # Of all the brands' mentions, to one decimal. None where they are not comparable.

    @property
    def count(self) -> int:
        return sum(self.daily.values())


@dataclass(frozen=True)
class BrandComparison:
    period: Period
    basis: Basis
    voices: list[BrandVoice]  # The own brand first.

    @property
    def brands(self) -> list[Brand]:
        return [voice.brand for voice in self.voices]

    @property
    def denominator(self) -> int:
        return sum(voice.count for voice in self.voices)

    def articles(self) -> Part:
        return self._part("articles", brands.ANY)

    def overlap(self) -> Part:
        return self._part("are about more than one brand", brands.SEVERAL)

    def unnamed(self) -> Part:
        """The domain's mentions that are not about the own brand: why the overview can count more."""
        selection = self.voices[0].selection.without("brand").but(not_about=brands.OWN)
        return Part("are not about the own brand", selection.count(), selection)

    def _part(self, label: str, brand: str) -> Part:
        selection = self.voices[0].selection.but(brand=brand)
        return Part(label, selection.count() if len(self.voices) > 1 or brand == brands.ANY else 0, selection)


@dataclass(frozen=True)
class PeriodCount:
    period: Period
    selection: Selection
    count: int
    days: int  # Those on which anything was collected.

    @property
    def per_day(self) -> float | None:
        return self.count / self.days if self.days else None

    @property
    def shortfall(self) -> str:
        """Why no percentage may be made of it. That can be so only where it counts one sentiment."""
        return tally(self.selection.without("sentiment")).shortfall if self.selection.sentiment else ""


@dataclass(frozen=True)
class PeriodComparison:
    basis: Basis
    counts: list[PeriodCount]  # In the order of the periods given.

    @property
    def change(self) -> float | None:
        """Between the last two periods, by the day, so that their lengths may differ. 0.25 is a rise of 25%."""
        if any(one.shortfall for one in self.counts[-2:]):
            return None
        before, after = (one.per_day for one in self.counts[-2:])
        return after / before - 1 if self.basis.is_comparable and before and after is not None else None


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


def compare_brands(selection: Selection) -> BrandComparison:
    """Share of voice. A selection without dates gets the latest period that can be compared."""
    coverages = coverages_of(selection.domain)
    period, basis = _period_and_basis(selection, coverages)
    within = basis.applied(selection.but(start=period.start, end=period.end))
    selections = [within.but(brand=brand.key) for brand in coverages.brands]
    daily = [one.daily_counts() for one in selections]
    shares = shares_of(coverages.brands, [sum(counts.values()) if basis.is_comparable else 0 for counts in daily])
    return BrandComparison(period, basis, list(map(BrandVoice, coverages.brands, selections, daily, shares)))


def compare_periods(selection: Selection, periods: Sequence[Period], basis: Basis | None = None) -> PeriodComparison:
    """The selection in each of two or more periods, earliest first. Its own dates are ignored."""
    domain = selection.domain
    reach = reach_of(Selection(domain))
    basis = basis or coverages_for(selection).basis(periods)
    selections = [basis.applied(selection.but(start=period.start, end=period.end)) for period in periods]
    counts = [
        PeriodCount(
            period, one, sum(one.daily_counts().values()), _collected_days(reach, period, basis, domain.today())
        )
        for period, one in zip(periods, selections, strict=True)
    ]
    return PeriodComparison(basis, counts)


def compared_articles(domain: Domain) -> Selection:
    """What default dates are chosen by."""
    return Selection(domain, brand=brands.ANY if len(brands.brands_of(domain)) > 1 else "")


def coverages_of(domain: Domain) -> Coverages:
    return Coverages(domain, brands.brands_of(domain))


def coverages_for(selection: Selection) -> Coverages:
    """For comparing a selection with itself."""
    return Coverages(
        selection.domain, [one for one in brands.brands_of(selection.domain) if one.key == selection.brand]
    )


def shares_of(compared: Sequence[Brand], counts: Sequence[int]) -> list[float | None]:
    """Each brand's percentage. They are rounded in the order of their names, so the own brand wins no tie."""
    by_name = sorted(zip(compared, counts, strict=True), key=lambda pair: pair[0].name.casefold())
    shares = dict(zip((brand for brand, _ in by_name), percentages([count for _, count in by_name]), strict=True))
    return [shares[brand] for brand in compared]


def percentages(counts: Sequence[int]) -> list[float | None]:
    """To one decimal, rounded by largest remainder so that they total exactly 100."""
    total = sum(counts)
    if not total:
        return [None] * len(counts)
    tenths = [count * 1000 // total for count in counts]
    by_remainder = sorted(range(len(counts)), key=lambda position: -(counts[position] * 1000 % total))
    for position in by_remainder[: 1000 - sum(tenths)]:
        tenths[position] += 1
    return [value / 10 for value in tenths]


def _collected_days(reach: DailyReach, period: Period, basis: Basis, today: date) -> int:
    """Days before the first mention or after the last were quiet if the sources cover them, and else unknown."""
    held = reach.period
    return sum(
        not reach.is_blank(day) if held and day in held else basis.is_comparable for day in period if day <= today
    )


def _period_and_basis(selection: Selection, coverages: Coverages) -> tuple[Period, Basis]:
    first = None
    for period in _candidates(selection, coverages):
        basis = coverages.basis([period], for_shares=True)
        if basis.is_comparable:
            return period, basis
        first = first or (period, basis)
    assert first
    return first


def _candidates(selection: Selection, coverages: Coverages) -> Iterator[Period]:
    domain, today = selection.domain, selection.domain.today()
    held = main_period(compared_articles(domain).daily_counts()) or Period(today, today)
    only_files = len(coverages.files) == len(coverages.known)
    last = held.end if only_files else today - timedelta(1)
    if selection.start or selection.end:
        end = selection.end or max(last, selection.start or last)
        yield Period(selection.start or min(held.start, end), end)
        return
    if only_files and coverages.files:
        if (shared := coverages.common_days()) and len(shared) >= SHORTEST_COMMON:
            yield shared
        yield held
    yield from (Period(last - timedelta(length - 1), last) for length in DEFAULT_LENGTHS)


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
        shown = basis.is_comparable or _uses_every_source(coverages.basis([period], for_shares=True))
        shown = shown and not any(one.counts[side].shortfall for one in compared)
        columns.append(shares_of(brands, [one.counts[side].count if shown else 0 for one in compared]))
    names = (brand.name for brand in brands)
    return BeforeAfter(before, after, basis, list(map(Row, names, compared, zip(*columns, strict=True))))


def _uses_every_source(basis: Basis) -> bool:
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
