"""What goes into a poll of a search service, and what comes out."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple

from socialminer.errors import UserError
from socialminer.mining.query.tree import Query
from socialminer.sources.records import Citation, Record

Position = dict[str, Any]  # JSON. Store it as it is and hand it to the next poll.


class TimeRange(NamedTuple):
    start: datetime
    end: datetime


@dataclass(frozen=True, slots=True)
class Search:
    query: Query
    since: datetime  # How far back to read. It stays the same from poll to poll: the position knows what is done.
    now: datetime
    language: str = ""  # ISO 639-1, for the services that can filter by it.
    max_pages: int = 100  # Every alternative of the query gets one page at least.


class Status(StrEnum):
    COMPLETE = "complete"
    CAPPED = "capped"
    THROTTLED = "throttled"
    BAD_QUERY = "bad query"
    NEEDS_CREDENTIALS = "needs credentials"
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class Hit:
    record: Record
    thread: str = ""  # What `Service.replies` takes; empty where there is no thread to read.
    replies: int | None = None  # How many the service reports. With None, only reading the thread tells.


@dataclass(frozen=True, slots=True)
class ResultPage:
    """One reply's worth of results. Store `position` with the records or after them, never before."""

    hits: tuple[Hit, ...]
    position: Position
    unreadable: int = 0  # Items of the wrong shape.
    withheld: int = 0  # Items whose authors asked not to be indexed.

    @property
    def records(self) -> tuple[Record, ...]:
        return tuple(hit.record for hit in self.hits)


@dataclass(frozen=True, slots=True)
class Outcome:
    status: Status
    message: str = ""  # For the analyst. It never holds a credential.
    retry_after: float | None = None  # Seconds, if the service named a time.
    covered: tuple[TimeRange, ...] = ()  # Read in full, by this poll or earlier ones; oldest first.
    capped: tuple[TimeRange, ...] = ()  # Read as far as the service allows: counts there are "at least".
    unfinished: bool = False  # The page budget ran out. The next poll goes on from there.


@dataclass(frozen=True, slots=True)
class Replies:
    """A thread as far as it could be read, with its opener where the service returns it."""

    records: tuple[Record, ...]
    outcome: Outcome
    citations: tuple[Citation, ...] = ()  # Pingbacks: pages elsewhere that link to the opener.
    gone: bool = False  # Deleted or private: there is no point in coming back.


@dataclass(frozen=True, slots=True)
class SettingField:
    """A setting of a service, as a form shows it."""

    name: str
    label: str
    help: str = ""
    default: str = ""
    secret: bool = False
    required: bool = False


class SearchRequest(NamedTuple):
    """One search over one period."""

    text: str  # In the service's dialect.
    period: TimeRange
    language: str = ""
    cursor: str = ""  # The `HitBatch.cursor` of an earlier walk that stopped at the period's end.


@dataclass(slots=True)
class HitBatch:
    """What a service read in one step of its walk from the end of a period back to its start."""

    hits: list[Hit] = field(default_factory=list)
    reached: datetime | None = None  # All that is newer than this, within the period, has now been read.
    cursor: str = ""  # Where to go on from, for a service that cannot be asked by date.
    capped: bool = False  # The stretch that this step adds holds more than the service gives out.
    unreadable: int = 0
    withheld: int = 0
    citations: list[Citation] = field(default_factory=list)


class ServiceError(UserError):
    def __init__(self, status: Status, message: str, retry_after: float | None = None, gone: bool = False):
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after
        self.gone = gone
