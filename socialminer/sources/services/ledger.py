"""Which stretches of time each search of a query has read. This is the position that polls store.

Services list their newest results first, so a poll that stops early leaves a gap behind what it read. Recording
stretches, and not one high-water mark, lets the next poll fill exactly that gap.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple

from socialminer.sources.services.types import Position, TimeRange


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
