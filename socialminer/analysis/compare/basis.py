"""Like with like: the sources on which some periods and brands may be compared."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from django.db.models import F, Sum

from socialminer import wording
from socialminer.corpus.brands import Brand, brands_by_source
from socialminer.corpus.models import Domain
from socialminer.corpus.select.periods import Period
from socialminer.corpus.select.selection import Selection
from socialminer.corpus.source_brands import KINDS, NEARLY_ALL
from socialminer.errors import UserError
from socialminer.monitoring.coverage import DayState, SourceCoverage, coverage
from socialminer.monitoring.models import FEED

# A file's first article comes some time after its period began: up to this many of its usual gaps between articles.
EDGE_GAPS = 3
LONGEST_YEARS = 200
_NO_SOURCE = 0


@dataclass(frozen=True)
class Basis:
    used: dict[int, str]  # Names by source id.
    left_out: list[tuple[str, str]]  # A source's name, and why.
    is_capped: bool  # Whether counts over all sources are "at least".
    lacking: tuple[str, ...] = ()  # The brands for which no file covers the days, while files do for others.

    @property
    def is_comparable(self) -> bool:
        return bool(self.used)

    @property
    def is_narrowed(self) -> bool:
        """Whether the comparison counts only some of the sources."""
        return bool(self.used and self.left_out)

    @property
    def is_lower_bound(self) -> bool:
        """Whether compared counts are "at least". They are exact once a source that was read in part is left out."""
        return self.is_capped and not self.is_narrowed

    def applied(self, selection: Selection) -> Selection:
        """Where nothing is comparable, the selection stays whole: it can be counted, though not compared."""
        if not self.is_narrowed:
            return selection
        shared = self.used.keys() & (selection.sources or self.used)
        return selection.but(sources=tuple(sorted(shared)) or (_NO_SOURCE,))


class Coverages:
    """What each source has read for each of some brands. With none given, for the domain's own."""

    def __init__(self, domain: Domain, brands: Sequence[Brand] = ()) -> None:
        self.domain, self.brands, self.stated = domain, brands, brands_by_source(domain)
        keys = {brand.name: brand.collection_key for brand in brands} or {"": ""}
        self.by_brand = {name: {one.source_id: one for one in coverage(domain, key)} for name, key in keys.items()}
        self.known = {pk: one for found in self.by_brand.values() for pk, one in found.items()}
        rows = domain.sources.filter(batches__holds="articles").values_list("pk", "name")
        sizes = rows.annotate(size=Sum(F("batches__added") + F("batches__duplicates")))
        self.supplied = {pk: (name, count) for pk, name, count in sizes if count}
        self.files = [one for one in self.known.values() if one.kind in KINDS and one.source_id in self.supplied]

    def basis(self, periods: Sequence[Period], *, for_shares: bool = False) -> Basis:
        """Periods are compared on sources that read all their days. Shares need only the same days for each brand."""
        if any(len(period) > 366 * LONGEST_YEARS for period in periods):
            raise UserError(f"A period that is compared can be at most {LONGEST_YEARS} years long.")
        today = self.domain.today()
        days = sorted({day for period in periods for day in period if day <= today}) or [periods[0].start]
        reasons: dict[int, str] = {}
        for pk in self.known.keys() | self.supplied.keys():
            one = self.known.get(pk)
            if one is None:
                reasons[pk] = "covers no period of its own"
            elif one.kind not in KINDS and one.first <= days[-1] and days[0] <= one.last:
                is_even = for_shares and self._is_even(one, days)
                reasons[pk] = "" if is_even else next(self._shortfalls(pk, days), "")
        filed = [day for day in days if not for_shares or any(one.first <= day <= one.last for one in self.files)]
        judged, lacking = self._judge_files(filed)
        reasons |= judged
        names = {pk: name for pk, (name, _) in self.supplied.items()} | {pk: one.name for pk, one in self.known.items()}
        capped = (one.capped for found in self.by_brand.values() for one in found.values())
        return Basis(
            used={pk: names[pk] for pk, reason in reasons.items() if not reason},
            left_out=sorted((names[pk], reason) for pk, reason in reasons.items() if reason and pk in self.supplied),
            is_capped=any(not partial.isdisjoint(days) for partial in capped),
            lacking=lacking,
        )

    def common_days(self) -> Period | None:
        """From when every brand's files have begun until one brand's end. None if that is no day."""
        unfit = self._unfit([one.source_id for one in self.files])
        fit = [one for one in self.files if one.source_id not in unfit]
        by_brand = [[one for one in fit if self._is_for(one.source_id, brand)] for brand in self.brands]
        if len(fit) < 2 or not all(by_brand):
            return None
        start = max(min(one.first for one in its) for its in by_brand)
        end = min(max(one.last for one in its) for its in by_brand)
        return Period(start, end) if start <= end else None

    def _is_even(self, source: SourceCoverage, days: list[date]) -> bool:
        """Whether what it missed, it missed for all brands. A cap on a search cuts the largest brand most."""
        found = [by_source.get(source.source_id) for by_source in self.by_brand.values()]
        first, *others = [one and [one.state(day) for day in days] for one in found]
        if not first or any(states != first for states in others):
            return False
        caps = source.capped.intersection(days) - {source.first, source.last}  # It began and ended within a day.
        return DayState.COVERED in first and (source.kind == FEED or not caps)

    def _shortfalls(self, source_id: int, days: list[date]) -> Iterator[str]:
        for name, found in self.by_brand.items():
            one, whose = found.get(source_id), f" for {name}" if len(self.by_brand) > 1 else ""
            if one is None:
                yield f"has not been searched{whose} yet"
            elif one.first > days[0] or one.last < days[-1]:
                yield f"covers only {wording.day(one.first)} to {wording.day(one.last)}{whose}"
            elif short := [state for day in days if (state := one.state(day)) != DayState.COVERED]:
                verb = "failed" if DayState.FAILED in short else "was read only in part"
                yield f"{verb} on {len(short):,} of these days{whose}"

    def _judge_files(self, days: list[date]) -> tuple[dict[int, str], tuple[str, ...]]:
        """Files count only if every brand has some, collected for it, that span all the days.

        Returns why each file is left out, if it is, and the names of the brands that have none.
        """
        files = [one for one in self.files if any(one.first <= day <= one.last for day in days)]
        unfit = self._unfit([one.source_id for one in files])
        fit = [one for one in files if one.source_id not in unfit]
        by_brand = {brand.name: [one for one in fit if self._is_for(one.source_id, brand)] for brand in self.brands}
        spanning = {name: self._spanning(its, days) for name, its in (by_brand or {"": fit}).items()}
        lacking = tuple(name for name, ids in spanning.items() if name and not ids and files)
        unmatched = f"has no counterpart for {wording.listed(lacking, 'or')}" if lacking else ""
        short = {one.source_id: f"covers only {wording.day(one.first)} to {wording.day(one.last)}" for one in fit}
        return short | unfit | {pk: unmatched for ids in spanning.values() for pk in ids}, lacking

    def _is_for(self, source_id: int, brand: Brand) -> bool:
        """A brand that is only compared with itself can be counted on a file of which nothing is known."""
        stated = self.stated.get(source_id)
        return brand.key in stated.brands if stated and brand.is_named else len(self.brands) == 1

    def _unfit(self, files: list[int]) -> dict[int, str]:
        """The files that cannot count whatever days they cover, with the reasons."""
        unfit = {
            pk: "was collected for another subject" if pk in self.stated else "does not say which brand it is for"
            for pk in files
            if self.brands and not any(self._is_for(pk, brand) for brand in self.brands)
        }
        # A brand's reviews all count for it, and would swell it beside brands that count only where they are named.
        whole = [pk for pk in files if pk not in unfit and pk in self.stated and self.stated[pk].every_row]
        owners = {pk: brand for pk in whole for brand in self.brands if self._is_for(pk, brand)}
        if set(owners.values()) != set(self.brands):
            for pk, brand in owners.items():
                held = Selection(self.domain, brand=brand.key, source=pk)
                if held.searching(brand.query_text).count() < NEARLY_ALL * held.count():
                    unfit[pk] = f"counts every row for {brand.name}, and not every brand has such a file"
        return unfit

    def _spanning(self, files: list[SourceCoverage], days: list[date]) -> list[int]:
        """Those that span all the days, by themselves or as one of a series such as monthly exports."""
        series: list[list[SourceCoverage]] = []
        for one in sorted(files, key=lambda one: (one.first, one.last, one.source_id)):
            open_ended = (chain for chain in series if chain[-1].last <= one.first and not self._spans(chain, days))
            if chain := next(open_ended, None):
                chain.append(one)
            else:
                series.append([one])
        return [one.source_id for chain in series if self._spans(chain, days) for one in chain]

    def _spans(self, chain: list[SourceCoverage], days: list[date]) -> bool:
        widened = [self._widened(one) for one in chain]
        return all(any(one.first <= day <= one.last for one in widened) for day in days)

    def _widened(self, one: SourceCoverage) -> SourceCoverage:
        slack = timedelta(EDGE_GAPS * ((one.last - one.first).days + 1) // self.supplied[one.source_id][1])
        return replace(one, first=one.first - slack, last=one.last + slack)
