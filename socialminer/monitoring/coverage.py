"""Which days each source has covered, and what happened to the sources. Days are the domain's."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from enum import StrEnum
from itertools import pairwise
from zoneinfo import ZoneInfo

from django.db.models import Max, Min
from django.db.models.functions import TruncDate
from django.utils import timezone

from socialminer.corpus.models import Domain
from socialminer.corpus.select.periods import Period
from socialminer.monitoring.allowed import is_allowed
from socialminer.monitoring.models import FEED, LINKS, Event, FetchTask, PollSchedule, Track

ADDED = "added"


class DayState(StrEnum):
    COVERED = "covered"
    CAPPED = "capped"  # Read in part, so a count is "at least".
    FAILED = "failed"  # It should have been read and was not: a gap, not a zero.
    OUTSIDE = "outside"  # Before the source's coverage began, or after it ended: blank.


@dataclass(frozen=True, slots=True)
class SourceCoverage:
    source_id: int
    name: str
    kind: str
    first: date
    last: date
    capped: frozenset[date] = frozenset()
    failed: frozenset[date] = frozenset()

    def state(self, day: date) -> DayState:
        if not self.first <= day <= self.last:
            return DayState.OUTSIDE
        return DayState.FAILED if day in self.failed else DayState.CAPPED if day in self.capped else DayState.COVERED


@dataclass(frozen=True, slots=True)
class SourceEvent:
    at: datetime
    day: date
    kind: str  # ADDED, or an Event.Kind.
    source_id: int
    text: str


def coverage(domain: Domain, brand: str = "") -> list[SourceCoverage]:
    """Every source that has read anything. A file or a push covers the days from its first article to its last."""
    now = timezone.now()
    given = domain.sources.filter(collector=None).annotate(
        first=Min("batches__first_day"), last=Max("batches__last_day")
    )
    found = [
        SourceCoverage(*row) for row in given.exclude(first=None).values_list("pk", "name", "kind", "first", "last")
    ]
    tracks = Track.objects.filter(collector__source__domain=domain).defer("position")
    unchecked = _unchecked_days(domain)
    paused = PollSchedule.objects.filter(domain=domain, paused=True).exists()
    for track in tracks.select_related("collector__source"):
        # A feed serves every brand, unless it is an alert, which searches for the own one.
        serves_all = track.collector.source.kind == FEED and not track.collector.is_alert
        if (serves_all or track.brand == brand) and (track.covered or track.capped):
            found.append(_of_track(track, domain.zone, now, unchecked[track.collector_id], paused))
    kept = kept_since(domain)
    return [_from_day(source, kept) if source.first < kept else source for source in found if source.last >= kept]


def kept_since(domain: Domain) -> date:
    """What was read before this day has been deleted for its age, so that no source covers it any more."""
    limit = max(domain.first_kept_day() or date.min, domain.expired_before or date.min)
    if limit == date.min:
        return limit
    # Older mentions are still waiting to be deleted, or were imported again after the limit was lifted.
    oldest = domain.days.filter(mentions__gt=0).order_by("date").values_list("date", flat=True).first()
    return min(limit, oldest or limit)


def events(domain: Domain, start: date = date.min, end: date = date.max) -> list[SourceEvent]:
    """What may explain a change in the own brand's volume, oldest first. Files count as added when imported."""
    added = domain.sources.exclude(kind=LINKS).values_list("created_at", "pk", "name")
    rows = [(at, ADDED, pk, f"{name} was added") for at, pk, name in added]
    stored = Event.objects.filter(source__domain=domain, brand="").values_list("at", "kind", "source", "source__name")
    rows += [(at, kind, pk, f"{name} {Event.Kind(kind).label}") for at, kind, pk, name in stored]
    dated = (SourceEvent(at, at.astimezone(domain.zone).date(), kind, pk, text) for at, kind, pk, text in sorted(rows))
    return [event for event in dated if start <= event.day <= end]


def _from_day(source: SourceCoverage, first: date) -> SourceCoverage:
    capped, failed = (frozenset(day for day in days if day >= first) for days in (source.capped, source.failed))
    return replace(source, first=first, capped=capped, failed=failed)


def _of_track(track: Track, zone: ZoneInfo, now: datetime, unchecked: set[date], paused: bool) -> SourceCoverage:
    source = track.collector.source
    read = sorted([*track.covered, *track.capped])
    begins, reached = read[0][0], max(end for _, end in read)
    running = track.collector.enabled and is_allowed(source.kind) and not paused
    ends = max(int(now.timestamp()), reached) if running and track.due_at else reached
    holes = [(end, start) for (_, end), (start, _) in pairwise(read) if start > end]
    if ends > reached and (track.failures or is_overdue(track, now)):
        holes.append((reached, ends))

    def day_of(moment: float) -> date:
        return datetime.fromtimestamp(moment, UTC).astimezone(zone).date()

    failed: set[date] = set()
    partial = {day for start, end in track.capped for day in Period(day_of(start), day_of(end - 1))} | unchecked
    for start, end in holes:
        partial.update(days := list(Period(day_of(start), day_of(end - 1))))
        failed.update(day for day in days if day != day_of(start - 1) and (day != day_of(end) or end == ends))
    if day_of(begins - 1) == day_of(begins):
        partial.add(day_of(begins))
    if not running or day_of(reached) < day_of(now.timestamp()):  # The end of that day has not been read.
        partial.add(day_of(reached))
    first, last = day_of(begins), day_of(ends)
    return SourceCoverage(
        source.pk, source.name, source.kind, first, last, frozenset(partial - failed), frozenset(failed)
    )


def is_overdue(track: Track, now: datetime) -> bool:
    """Whether a poll is so late that the program cannot have been running."""
    return track.due_at is not None and now - track.due_at > timedelta(hours=1)


def _unchecked_days(domain: Domain) -> dict[int, set[date]]:
    """For each source, the days that have results which are found but not yet counted."""
    waiting = FetchTask.objects.filter(
        source__domain=domain, kind=FetchTask.Kind.CHECK, due_at__isnull=False, verdict=""
    )
    days = defaultdict(set)
    for source, day in waiting.values_list("source", TruncDate("dated", tzinfo=domain.zone)).distinct():
        days[source].add(day)
    return days
