"""Each source's state, in words."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from django.utils import timezone

from socialminer.corpus.models import Domain
from socialminer.monitoring.allowed import is_allowed, working
from socialminer.monitoring.coverage import is_overdue
from socialminer.monitoring.models import FEED, LINKS, Collector, FetchTask, PollSchedule, Track
from socialminer.monitoring.tracks import due_tracks
from socialminer.wording import listed

QUIET_AFTER = timedelta(days=14)
FIRST_ROUND = timedelta(minutes=50)
_MOST_NAMED = 3


class SourceState(StrEnum):
    """From the worst to the best."""

    NEEDS_CREDENTIALS = "needs credentials"
    FAILING = "failing"
    OVERDUE = "overdue"
    THROTTLED = "throttled"
    CAPPED = "capped"
    STARTING = "starting"
    FINE = "fine"
    QUIET = "quiet"
    OFF = "off"

    @property
    def is_trouble(self) -> bool:
        return self in (SourceState.NEEDS_CREDENTIALS, SourceState.FAILING, SourceState.OVERDUE, SourceState.THROTTLED)


_RANK = list(SourceState).index
_STATES = {
    "": SourceState.STARTING,
    "complete": SourceState.FINE,
    "capped": SourceState.CAPPED,
    "throttled": SourceState.THROTTLED,
    "needs credentials": SourceState.NEEDS_CREDENTIALS,
}


@dataclass(frozen=True, slots=True)
class SourceHealth:
    source_id: int
    name: str
    kind: str
    host: str
    enabled: bool
    is_alert: bool
    state: SourceState
    message: str = ""
    last_success: datetime | None = None
    next_poll: datetime | None = None

    @property
    def may_be_mistyped(self) -> bool:
        return self.kind == FEED and self.last_success is None and self.state is not SourceState.STARTING


@dataclass(frozen=True, slots=True)
class DomainHealth:
    sources: tuple[SourceHealth, ...]  # The worst first.

    @property
    def state(self) -> SourceState:
        return self.sources[0].state if self.sources else SourceState.OFF

    @property
    def last_success(self) -> datetime | None:
        return max((source.last_success for source in self.sources if source.last_success), default=None)

    @property
    def trouble(self) -> list[str]:
        """A sentence for each kind of trouble."""
        troubled = defaultdict(list)
        for source in self.sources:
            if source.state.is_trouble:
                troubled[source.state].append(source)
        return [_sentence(state, sources) for state, sources in troubled.items()]


def health_of(domains: Iterable[Domain]) -> dict[int, DomainHealth]:
    """By domain id, in three queries. Domains that are not monitored are left out."""
    now = timezone.now()
    schedules = PollSchedule.objects.in_bulk([domain.pk for domain in domains])
    tracks = defaultdict(list)
    for track in Track.objects.filter(collector__source__domain__in=schedules).defer("position", "covered", "capped"):
        tracks[track.collector_id].append(track)
    sources: dict[int, list[SourceHealth]] = {pk: [] for pk in schedules}
    collectors = Collector.objects.filter(source__domain__in=schedules).exclude(source__kind=LINKS)
    for collector in collectors.select_related("source").defer("address"):
        schedule = schedules[collector.source.domain_id]
        sources[schedule.pk].append(_of_source(collector, schedule, tracks[collector.pk], now))
    return {
        pk: DomainHealth(tuple(sorted(found, key=lambda one: (_RANK(one.state), one.name.casefold()))))
        for pk, found in sources.items()
    }


def is_filling(domain: Domain) -> bool:
    """Whether new sources are on their first round, which is worth watching. Later polls are not."""
    now = timezone.now()
    new = domain.sources.filter(collector__enabled=True, created_at__gt=now - FIRST_ROUND)
    results = FetchTask.objects.filter(working("source"), source__in=new, kind=FetchTask.Kind.CHECK, due_at__lte=now)
    return due_tracks(now).filter(collector__source__in=new).exists() or results.exists()


def _of_source(collector: Collector, schedule: PollSchedule, tracks: list[Track], now: datetime) -> SourceHealth:
    source = collector.source
    state, message = min((_of_track(track, now) for track in tracks), key=lambda one: _RANK(one[0]), default=(None, ""))
    next_poll = min((track.due_at for track in tracks if track.due_at), default=None)
    if not collector.enabled:
        state, message = None, message if state in (SourceState.FINE, SourceState.FAILING) else ""
    elif not is_allowed(source.kind):
        state, message = None, "SOCIALMINER_SERVICES does not allow this service."
    elif schedule.paused:
        state, message = None, "Monitoring is paused."
    elif not tracks and source.kind != FEED:
        message = "The domain has no query to search for."
    return SourceHealth(
        source_id=source.pk,
        name=source.name,
        kind=source.kind,
        host=collector.host,
        enabled=collector.enabled,
        is_alert=collector.is_alert,
        state=state or SourceState.OFF,
        message=message,
        last_success=max((track.succeeded_at for track in tracks if track.succeeded_at), default=None),
        next_poll=next_poll if state else None,
    )


def _of_track(track: Track, now: datetime) -> tuple[SourceState, str]:
    state = _STATES.get(track.status, SourceState.FAILING)
    if not state.is_trouble and is_overdue(track, now):
        return SourceState.OVERDUE, "Its poll is late. It catches up as soon as the program and its workers run."
    if state is SourceState.FINE and (track.newest_at is None or now - track.newest_at > QUIET_AFTER):
        days = (now - track.newest_at).days if track.newest_at else 0
        return (
            SourceState.QUIET,
            f"It answers, but its newest item is {days:,} days old." if days else "It answers, with nothing yet.",
        )
    return state, track.message


def _sentence(state: SourceState, sources: list[SourceHealth]) -> str:
    several = len(sources) > 1
    if state is SourceState.NEEDS_CREDENTIALS:
        predicate = "need credentials" if several else "needs credentials"
    else:
        predicate = f"{'are' if several else 'is'} {state}"
    if not several:
        name, (subject, _, rest) = sources[0].name, sources[0].message.partition(" ")
        is_repeated = subject.removeprefix("www.") == name.partition(" (")[0]
        return f"{name} {predicate}. {'It' if is_repeated else subject} {rest}".strip()
    names = [source.name for source in sources]
    if len(names) > _MOST_NAMED + 1:
        names[_MOST_NAMED:] = [f"{len(names) - _MOST_NAMED:,} more sources"]
    return f"{listed(names)} {predicate}."
