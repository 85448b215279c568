"""Like with like: the sources on which some periods and brands may be compared."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

import numpy as np
from django.db.models import F, Sum

from socialminer import wording
from socialminer.corpus.brands import Brand
from socialminer.corpus.models import Domain, Source
from socialminer.corpus.periods import Period
from socialminer.corpus.selection import Selection
from socialminer.errors import UserError
from socialminer.monitoring.coverage import DayState, SourceCoverage, coverage
from socialminer.monitoring.models import FEED

# A file that was exported for one brand names the others too, but hardly ever without that one.
MIN_SHARE_ALONE = 0.1
# A file's first article comes some time after its period began: up to this many of its usual gaps between articles.
EDGE_GAPS = 3
LONGEST_YEARS = 200


@dataclass(frozen=True)
class Basis:
    used: dict[int, str]  # Names by source id.
    left_out: list[tuple[str, str]]  # A source's name, and why.
    is_capped: bool  # Whether counts over all sources are "at least".

    @property
    def is_comparable(self) -> bool:
        return bool(self.used)

    def applied(self, selection: Selection) -> Selection:
        """Where nothing is comparable, the selection stays whole: it can be counted, though not compared."""
        return selection.but(sources=tuple(sorted(self.used))) if self.used and self.left_out else selection


class Coverages:
    """What each source has read for each of some brands. With none given, for the domain's own."""

    def __init__(self, domain: Domain, brands: Sequence[Brand] = ()) -> None:
        self.domain, self.brands = domain, brands
        keys = {brand.name: brand.collection_key for brand in brands} or {"": ""}
        self.by_brand = {name: {one.source_id: one for one in coverage(domain, key)} for name, key in keys.items()}
        self.known = {pk: one for found in self.by_brand.values() for pk, one in found.items()}
        rows = domain.sources.filter(batches__holds="articles").values_list("pk", "name")
        sizes = rows.annotate(size=Sum(F("batches__added") + F("batches__duplicates")))
        self.supplied = {pk: (name, count) for pk, name, count in sizes if count}
        self.files = [one for one in self.known.values() if one.kind == Source.FILE and one.source_id in self.supplied]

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
            elif one.kind != Source.FILE and one.first <= days[-1] and days[0] <= one.last:
                is_even = for_shares and self._is_even(one, days)
                reasons[pk] = "" if is_even else next(self._shortfalls(pk, days), "")
        if for_shares:
            reasons |= self._judge_files([day for day in days if any(f.first <= day <= f.last for f in self.files)])
        else:
            reasons |= self._judge_files(days)
        names = {pk: name for pk, (name, _) in self.supplied.items()} | {pk: one.name for pk, one in self.known.items()}
        capped = (one.capped for found in self.by_brand.values() for one in found.values())
        return Basis(
            used={pk: names[pk] for pk, reason in reasons.items() if not reason},
            left_out=sorted((names[pk], reason) for pk, reason in reasons.items() if reason and pk in self.supplied),
            is_capped=any(not partial.isdisjoint(days) for partial in capped),
        )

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

    def _judge_files(self, days: list[date]) -> dict[int, str]:
        """A file counts if it spans all the days, by itself or as one of a series such as monthly exports."""
        files = [one for one in self.files if any(one.first <= day <= one.last for day in days)]
        reasons = {one.source_id: f"covers only {wording.day(one.first)} to {wording.day(one.last)}" for one in files}
        series: list[list[SourceCoverage]] = []
        for one in sorted(files, key=lambda one: (one.first, one.last, one.source_id)):
            open_ended = (chain for chain in series if chain[-1].last <= one.first and not self._spans(chain, days))
            if chain := next(open_ended, None):
                chain.append(one)
            else:
                series.append([one])
        whole = [one.source_id for chain in series if self._spans(chain, days) for one in chain]
        missed = self._only_in_passing(whole) if whole and len(self.brands) > 1 else ""
        return reasons | dict.fromkeys(whole, missed and f"hardly names {missed}, except beside another brand")

    def _spans(self, chain: list[SourceCoverage], days: list[date]) -> bool:
        widened = [self._widened(one) for one in chain]
        return all(any(one.first <= day <= one.last for one in widened) for day in days)

    def _widened(self, one: SourceCoverage) -> SourceCoverage:
        slack = timedelta(EDGE_GAPS * ((one.last - one.first).days + 1) // self.supplied[one.source_id][1])
        return replace(one, first=one.first - slack, last=one.last + slack)

    def _only_in_passing(self, files: list[int]) -> str:
        """The name of a brand that these files were evidently not collected for."""
        sources = () if self.supplied.keys() <= set(files) else tuple(files)
        named = {one.name: Selection(self.domain, brand=one.key, sources=sources).table("day") for one in self.brands}
        for name, table in named.items():
            shared = np.any([table.holding(other.ids) for one, other in named.items() if one != name], axis=0)
            if len(table) - shared.sum() < max(int(MIN_SHARE_ALONE * len(table)), 1):
                return name
        return ""
