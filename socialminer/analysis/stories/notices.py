"""Changes in what was collected, which can look like changes in what was said."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import Max, Min, Sum
from django.utils import timezone

from socialminer.corpus.models import Domain, Source
from socialminer.corpus.selection import Selection

NEAR = timedelta(days=1)
WEEK = timedelta(days=7)
MIN_STEP = 1.3
MIN_SHARE = 0.25  # An import that gives less than this share of its days' mentions explains nothing.


@dataclass(frozen=True)
class Notice:
    day: date
    text: str
    raises: bool  # Whether it can make volume rise.

    def touches(self, start: date, end: date) -> bool:
        return start - NEAR <= self.day <= end


def notices_in(selection: Selection) -> list[Notice]:
    domain = selection.domain
    start, end = (selection.start or date.min + NEAR) - NEAR, selection.end or date.max
    notices = (*_imports(domain), *_query_edits(domain))
    return sorted((notice for notice in notices if start <= notice.day <= end), key=lambda notice: notice.day)


def _imports(domain: Domain) -> Iterator[Notice]:
    """Where a file begins or ends with a step in the volume. Monthly exports that follow one another make none."""
    files = domain.sources.filter(kind=Source.FILE).values_list("pk", "name")
    spans = list(files.annotate(Min("batches__first_day"), Max("batches__last_day"), Sum("batches__added")))
    counts = Selection(domain).daily_counts() if spans else {}
    if not counts:
        return

    def rate(start: date, days: int) -> float:
        return sum(counts.get(start + timedelta(days=n), 0) for n in range(days)) / days

    for _, name, first, last, added in spans:
        if first is None or added < MIN_SHARE * sum(count for day, count in counts.items() if first <= day <= last):
            continue
        inside = min((last - first).days + 1, WEEK.days)
        if first > min(counts) and rate(first, inside) >= MIN_STEP * rate(first - WEEK, WEEK.days):
            yield Notice(first, f"The import of {name} begins here and adds {added:,} articles.", raises=True)
        after = last + timedelta(days=1)
        if first < last < max(counts) and rate(after - timedelta(days=inside), inside) >= MIN_STEP * rate(after, 7):
            yield Notice(last, f"The import of {name} ends here.", raises=False)


def _query_edits(domain: Domain) -> Iterator[Notice]:
    for version in domain.query_versions.filter(number__gt=1):
        reason = f": {version.reason}" if version.reason else "."
        day = timezone.localdate(version.created_at, domain.zone)
        yield Notice(day, f"The query was changed to version {version.number}{reason}", raises=True)
