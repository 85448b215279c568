"""One poll: the searches of a query take turns, each walking back through the time that it has not read yet.

Services list their newest results first, so a poll that stops early leaves a gap behind what it read. Recording
stretches, and not one high-water mark, lets the next poll fill exactly that gap.
"""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple

from socialminer.mining.query.broad import branches, is_covered
from socialminer.sources.services.base import Service
from socialminer.sources.services.types import (
    Hit,
    HitBatch,
    Outcome,
    Position,
    ResultPage,
    Search,
    SearchRequest,
    ServiceError,
    Status,
    TimeRange,
)

_REFUSAL_SECONDS = 86_400  # Services word their own failures like query errors, so no refusal is final.
_NO_WORDS = "The query needs at least one plain word that this service can search for."
_PARTLY_SEARCHABLE = "Services cannot search for a lone wildcard or site:, so some matches can be missing."


class Span(NamedTuple):
    """Seconds since 1970. In a stretch that was read, `cursor` leads on to what lies before it."""

    start: int
    end: int
    cursor: str = ""

    @property
    def period(self) -> TimeRange:
        return TimeRange(datetime.fromtimestamp(self.start, UTC), datetime.fromtimestamp(self.end, UTC))


def merged(spans: Iterable[Span]) -> list[Span]:
    """Join spans that touch. Of two that start together, the first with a cursor supplies it."""
    joined: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, not span.cursor)):
        if joined and span.start <= joined[-1].end:
            joined[-1] = joined[-1]._replace(end=max(joined[-1].end, span.end))
        else:
            joined.append(span)
    return joined


def without(whole: Span, holes: Iterable[Span]) -> list[Span]:
    left, start = [], whole.start
    for hole in merged(holes):
        left.append(Span(start, min(hole.start, whole.end)))
        start = max(start, hole.end)
    return [span for span in [*left, Span(start, whole.end)] if span.start < span.end]


@dataclass(slots=True)
class SearchLog:
    """The record of one search."""

    read: list[Span] = field(default_factory=list)
    capped: list[Span] = field(default_factory=list)
    refusal: str = ""  # What the service said against the search,
    refused_at: int = 0  # and when.

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "SearchLog":
        read, capped = ([Span(*span) for span in stored.get(name, ())] for name in ("read", "capped"))
        return cls(read, capped, *stored.get("refused", ()))

    def to_json(self) -> dict[str, Any]:
        spans = {"read": [list(span) for span in self.read], "capped": [list(span) for span in self.capped]}
        return {**spans, "refused": [self.refusal, self.refused_at]}

    @property
    def newest(self) -> int:
        return self.read[-1].end if self.read else 0

    def gaps(self, wanted: Span, overlap: int) -> list[Span]:
        """What to read now, newest first. Each gap reaches `overlap` into the stretch before it, for late arrivals."""
        gaps, end, cursor = [], wanted.end, ""
        for span in reversed(self.read):
            if span.start <= end:
                gaps.append(Span(max(min(span.end, end) - overlap, span.start, wanted.start), end, cursor))
                end, cursor = span.start, span.cursor
        return [gap for gap in [*gaps, Span(wanted.start, end, cursor)] if gap.start < gap.end]


class PollProgress:
    def __init__(self, searches: Iterable[str], position: Position, language: str):
        """Searches that the query no longer needs are forgotten, and a new language starts afresh."""
        stored = position.get("searches", {}) if position.get("language") == language else {}
        self.logs = {search: SearchLog.from_json(stored.get(search, {})) for search in searches}
        self._language = language

    def position(self) -> Position:
        searches = {search: log.to_json() for search, log in self.logs.items()}
        return {"language": self._language, "searches": searches}

    def capped(self) -> list[Span]:
        return merged(span for log in self.logs.values() for span in log.capped)

    def covered(self, whole: Span) -> list[Span]:
        """The parts of `whole` that every search has read in full."""
        unread = [gap for log in self.logs.values() for gap in without(whole, log.read)]
        return without(whole, [*unread, *self.capped()]) if self.logs else []


def run_poll(service: Service, search: Search, position: Position | None = None) -> Iterator[ResultPage | Outcome]:
    """Yield pages, newest first, and then one outcome. Hits still have to be matched against the full query."""
    return _Poll(service, search, position or {}).steps()


@dataclass(slots=True)
class _Walk:
    """One search on its way through its gaps."""

    text: str
    log: SearchLog
    gaps: deque[Span]
    batches: Iterator[HitBatch] | None = None
    reached: int = 0

    def step(self, service: Service, language: str) -> HitBatch:
        gap = self.gaps[0]
        if self.batches is None:
            self.batches, self.reached = (
                service.walk(SearchRequest(self.text, gap.period, language, gap.cursor)),
                gap.end,
            )
        batch = next(self.batches)
        before = self.reached
        if batch.reached:
            self.reached = max(min(math.ceil(batch.reached.timestamp()), before), gap.start)
        if batch.capped:
            self.log.capped = merged([*self.log.capped, Span(self.reached, before)])
        finished = self.reached == gap.start
        if batch.cursor or self.reached < gap.end:
            stretch = Span(self.reached, gap.end, "" if finished else batch.cursor)
            self.log.read = merged([stretch, *self.log.read])
        if finished:
            self.gaps.popleft()
            self.batches = None
        return batch


class _Poll:
    def __init__(self, service: Service, search: Search, position: Position):
        self._service = service
        self._search = search
        self._now = int(search.now.timestamp())
        self._progress = PollProgress(service.searches(branches(search.query)), position, search.language)
        self._seen: set[str] = set()
        self._met_cap = False

    def steps(self) -> Iterator[ResultPage | Outcome]:
        waiting = self._walks()
        budget = max(min(self._search.max_pages, self._service.max_pages), len(waiting))
        while waiting and budget:
            budget -= 1
            walk = waiting.popleft()
            try:
                with self._service.translating_errors():
                    batch = walk.step(self._service, self._search.language)
            except ServiceError as error:
                if error.status is not Status.BAD_QUERY:
                    yield self._outcome(error.status, str(error), error.retry_after)
                    return
                walk.log.refusal, walk.log.refused_at = str(error), self._now
                batch = HitBatch()
                walk.gaps.clear()
            if walk.gaps:
                waiting.append(walk)
            self._met_cap |= batch.capped
            hits = tuple(hit for hit in batch.hits if self._is_wanted(hit))
            yield ResultPage(hits, self._progress.position(), batch.unreadable, batch.withheld)
        yield self._ending(unfinished=bool(waiting))

    def _walks(self) -> deque[_Walk]:
        since, reach = self._search.since, self._service.reach
        wanted = Span(int((max(since, self._search.now - reach) if reach else since).timestamp()), self._now)
        overlap = int(self._service.overlap.total_seconds())
        walks = []
        for text, log in self._progress.logs.items():
            if self._now - log.refused_at >= _REFUSAL_SECONDS:
                log.refusal = ""
            if not log.refusal and (gaps := log.gaps(wanted, overlap)):
                walks.append(_Walk(text, log, deque(gaps)))
        # The longest neglected goes first, so that a service that throttles early still serves each in the end.
        return deque(sorted(walks, key=lambda walk: walk.log.newest))

    def _is_wanted(self, hit: Hit) -> bool:
        key, published = hit.record.vendor_id or hit.record.url, hit.record.published
        if key in self._seen:
            return False
        self._seen.add(key)
        since = self._search.since
        return published is None or published >= (since if isinstance(published, datetime) else since.date())

    def _ending(self, unfinished: bool) -> Outcome:
        name, logs = self._service.name, self._progress.logs
        if not logs:
            return self._outcome(Status.BAD_QUERY, _NO_WORDS)
        for text, log in logs.items():
            if log.refusal:
                message = f"The search for {text} was refused. {log.refusal}"
                return self._outcome(Status.BAD_QUERY, message, unfinished=unfinished)
        if unfinished:
            message = f"{name} has more than one poll reads. The next poll goes on from here."
            return self._outcome(Status.CAPPED, message, unfinished=True)
        if self._met_cap:
            return self._outcome(Status.CAPPED, f"{name} has more results than it gives out, so counts are a minimum.")
        return self._outcome(Status.COMPLETE, "" if is_covered(self._search.query) else _PARTLY_SEARCHABLE)

    def _outcome(
        self, status: Status, message: str, retry_after: float | None = None, unfinished: bool = False
    ) -> Outcome:
        whole = Span(int(self._search.since.timestamp()), self._now)
        covered = tuple(span.period for span in self._progress.covered(whole))
        capped = tuple(span.period for span in self._progress.capped())
        return Outcome(status, message, retry_after, covered, capped, unfinished)
