"""Whether a day is blank, "at least" or whole, from how much of the usual supply its sources could read."""

from bisect import bisect_right
from calendar import SATURDAY, SUNDAY
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date
from functools import cached_property
from itertools import accumulate, pairwise
from statistics import median, median_low

from django.db.models import Min, Sum

from socialminer.corpus.brands import ANY, OWN, SEVERAL, brand_of, brands_by_source
from socialminer.corpus.models import Batch, Domain, Source
from socialminer.corpus.select.periods import Period
from socialminer.corpus.select.request_cache import cached_per_request
from socialminer.corpus.select.selection import Selection
from socialminer.monitoring.coverage import SourceCoverage, coverage, kept_since

NOTABLE_SHARE = 0.1  # Among 500 feeds one is always down: only sources that supply this much are reported.
DECISIVE_SHARE = 0.3
SILENT_DAYS = 60
BUSY_DAY = 8
# A silence in which this many mentions were due is no chance, even though talk comes in bursts.
SURELY_MISSED = 15
GIVEN = (Source.FILE, "push")


class DailyReach:
    """Each source weighs as much as it supplies on an average day."""

    def __init__(self, domain: Domain, brand: str) -> None:
        """Only the sources that were searched or exported for the brand count. An empty key is the whole domain."""
        self._domain, self._brand = domain, brand
        of_brand = Selection(domain, brand=brand).daily_counts() if brand else {}  # A rival's lie off the query.
        self.totals = dict(sorted((of_brand | Selection(domain).daily_counts()).items()))
        self.sources = _sources_for(domain, brand or OWN)
        added = dict(domain.sources.values_list("pk").annotate(Sum("batches__added")))
        self._weights = {s: (added.get(s.source_id) or 0.1) / len(Period(s.first, s.last)) for s in self.sources}
        self._live = [source for source in self.sources if source.kind not in GIVEN]
        self._lost, self._capped = Counter[date](), Counter[date]()
        for source, weight in self._weights.items():
            self._lost.update(dict.fromkeys(source.failed, weight))
            self._capped.update(dict.fromkeys(source.capped, weight))

        # A day that was read is known, whether or not anything had matched by then.
        known = [*self.totals, *_ends(self.sources)]
        self.period = Period(min(known), max(known)) if known else None
        self._supply = self._by_day(self.sources)
        self._live_supply = self._by_day(self._live)
        given = dict.fromkeys(_ends(source for source in self.sources if source.kind in GIVEN), 0)
        self._silent = set(_gaps(dict(sorted((given | self.totals).items()))))

    def collected(self, counts: Mapping[date, int], period: Period) -> dict[date, int]:
        """A selection's daily counts, with a zero for each quiet day. Blank days are left out."""
        return {day: counts.get(day, 0) for day in period if day in counts or not self.is_blank(day)}

    def is_blank(self, day: date) -> bool:
        """Whether the day has no mentions because nothing read it."""
        if day in self.totals and not self._brand:
            return False
        if self._live_supply(day):
            return self._lost[day] >= 0.9 * self._supply(day)
        return not self._supply(day) or day in self._silent

    def is_expired(self, day: date) -> bool:
        """Whether the day is blank because its articles were deleted for their age."""
        first, kept = self._expired
        return first <= day < kept

    @cached_property
    def _expired(self) -> tuple[date, date]:
        first = Batch.objects.filter(source__domain=self._domain).aggregate(day=Min("first_day"))["day"]
        return first or date.max, kept_since(self._domain)

    def is_short(self, day: date) -> bool:
        """Whether so much is missing that the day must not set the usual level."""
        return bool(self.sources) and self._lost[day] >= DECISIVE_SHARE * self._supply(day)

    def is_capped(self, day: date) -> bool:
        if self._brand and not self._supply(day):  # Other brands' sources name it in passing.
            return True
        return self._lost[day] + self._capped[day] > NOTABLE_SHARE * self._supply(day)

    def is_notable(self, source: SourceCoverage, day: date) -> bool:
        return self._weights[source] >= NOTABLE_SHARE * self._supply(day)

    def fresh_starts(self) -> dict[date, list[SourceCoverage]]:
        """The days on which live sources begin that add much. Earlier days cannot be compared with later ones."""
        starting: dict[date, list[SourceCoverage]] = {}
        for source in self._live:
            if self.period and self.period.start < source.first:
                starting.setdefault(source.first, []).append(source)
        return {
            day: sources
            for day, sources in sorted(starting.items())
            if sum(self._weights[source] for source in sources) >= DECISIVE_SHARE * self._supply(day)
        }

    def _by_day(self, sources: Iterable[SourceCoverage]) -> Callable[[date], float]:
        """The weight of those that cover a day of the period."""
        steps: dict[int, float] = defaultdict(float)
        for source in sources:
            steps[source.first.toordinal()] += self._weights[source]
            steps[source.last.toordinal() + 1] -= self._weights[source]
        days, period = sorted(steps), self.period
        weights = [0, *(round(weight, 9) for weight in accumulate(steps[day] for day in days))]
        return lambda day: weights[bisect_right(days, day.toordinal())] if period and day in period else 0


_reach = cached_per_request(DailyReach)


def reach_of(selection: Selection) -> DailyReach:
    return _reach(selection.domain, "" if selection.brand in (ANY, SEVERAL) else selection.brand)


def _sources_for(domain: Domain, brand: str) -> list[SourceCoverage]:
    for_others = {pk for pk, stated in brands_by_source(domain).items() if brand not in stated.brands}
    sources = coverage(domain, brand_of(domain, brand).collection_key)
    return [source for source in sources if source.source_id not in for_others]


def _ends(sources: Iterable[SourceCoverage]) -> Iterator[date]:
    return (day for source in sources for day in (source.first, source.last))


def _gaps(totals: dict[date, int]) -> Iterator[date]:
    """A file does not say what it covers. Empty days count as not collected when chance cannot explain them."""
    days, counts = list(totals), list(totals.values())
    weekdays = Counter(day.weekday() for day in days)
    # A trade paper's empty Sundays are real: the same weekday is empty week after week.
    weeks = max(weekdays.values(), default=0)
    possible = range(7) if weeks > 1 else (SATURDAY, SUNDAY)
    days_off = {weekday for weekday in possible if 3 * weekdays[weekday] < weeks}
    for position, (earlier, later) in enumerate(pairwise(days)):
        length = (later - earlier).days
        if length == 1:
            continue
        around = slice(max(position - 20, 0), position + 2)
        # Medians, so that neither a peak nor another gap moves the rate.
        steps = [(end - start).days for start, end in pairwise(days[around])]
        rate = median(counts[around]) / median_low(steps)
        empty = [day for day in list(Period(earlier, later))[1:-1] if length > 4 or day.weekday() not in days_off]
        if length > SILENT_DAYS or rate >= BUSY_DAY or rate * len(empty) >= SURELY_MISSED:
            yield from empty
