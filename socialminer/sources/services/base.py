"""What every search service offers. A subclass supplies its dialect, `walk` and `read_thread`."""

import logging
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any, ClassVar

from socialminer.mining.query.broad import Branch
from socialminer.sources.http.addresses import RequestTarget
from socialminer.sources.http.client import Client, Params
from socialminer.sources.http.errors import FetchError, Problem
from socialminer.sources.http.response import LONGEST_PAUSE, Response
from socialminer.sources.json_values import json_of, moment, text
from socialminer.sources.services.results import wrong_shape
from socialminer.sources.services.types import (
    HitBatch,
    Outcome,
    Replies,
    SearchRequest,
    ServiceError,
    SettingField,
    Status,
    TimeRange,
)

logger = logging.getLogger(__name__)

_PROBE = ("news",)
_LONGEST_MESSAGE = 400
_PLAIN_WORD = re.compile(r"(?!(?:OR|AND|NOT)$)\w+")


class Service(ABC):
    key: ClassVar[str]
    name: ClassVar[str]
    channel: ClassVar[str]
    description: ClassVar[str]
    fields: ClassVar[tuple[SettingField, ...]]  # One is always "url", the base address.
    notices: ClassVar[tuple[str, ...]] = ()  # Terms and limits, to be shown at set-up.
    default_on: ClassVar[bool] = False  # It needs no settings, and starts with every new domain.
    per_site: ClassVar[bool] = False  # One source for each server, forum or site.
    reads_pages: ClassVar[bool] = False  # Its hits are pages on other sites, which may be gone or be no articles.
    reach: ClassVar[timedelta | None] = None  # How far back it can be asked; None where no limit is known.
    overlap: ClassVar[timedelta] = timedelta(hours=1)  # How late an item may turn up in its index.
    max_pages: ClassVar[int] = 100  # In one poll.
    gap: ClassVar[float] = 1.0  # Seconds between requests.
    timeout: ClassVar[float] = 30.0
    meanings: ClassVar[Mapping[int, Status]] = {}  # What its HTTP statuses say, where that is more than "failed".

    def __init__(
        self,
        client: Client,
        settings: Mapping[str, str] | None = None,
        remember: Callable[[dict[str, str]], None] | None = None,
    ):
        """`remember` is given new secrets, such as a session, to add to the settings of later instances."""
        given = {name: value.strip() for name, value in (settings or {}).items() if value.strip()}
        self.client = client
        self.settings = {**{field.name: field.default for field in self.fields}, **given}
        self.remember = remember
        self.secrets = {self.settings[field.name] for field in self.fields if field.secret}

    def replies(self, thread: str) -> Replies:
        """The comments or replies for a `Hit.thread`. What was read before a failure is kept."""
        found = HitBatch()
        try:
            with self.translating_errors():
                for batch in self.read_thread(thread):
                    found.hits += batch.hits
                    found.citations += batch.citations
                    found.capped |= batch.capped
        except ServiceError as error:
            outcome, gone = Outcome(error.status, str(error), error.retry_after), error.gone
        else:
            cut_short = Outcome(Status.CAPPED, f"{self.name} gives out only part of this thread.")
            outcome, gone = cut_short if found.capped else Outcome(Status.COMPLETE), False
        return Replies(tuple(hit.record for hit in found.hits), outcome, tuple(found.citations), gone)

    def check(self) -> Outcome:
        """Make one search for a common word, to show that the settings work and the contract still holds."""
        now = datetime.now(UTC).replace(microsecond=0)
        try:
            with self.translating_errors():
                batch = next(
                    self.walk(SearchRequest(self.searches([_PROBE])[0], TimeRange(now - timedelta(days=7), now)))
                )
        except ServiceError as error:
            return Outcome(error.status, str(error), error.retry_after)
        undated = sum(hit.record.published is None for hit in batch.hits)
        if batch.unreadable + undated > len(batch.hits) - undated:
            return Outcome(Status.FAILED, f"{self.name} answered, but most results lack an address or a date.")
        return Outcome(Status.COMPLETE, f"{self.name} answered a test search. Results: {len(batch.hits)}.")

    def searches(self, branches: Sequence[Branch]) -> list[str]:
        """The query's alternatives in the service's dialect. By default: all words, and phrases in quotes."""
        return [" ".join(map(quoted, branch)) for branch in branches]

    @abstractmethod
    def walk(self, request: SearchRequest) -> Iterator[HitBatch]:
        """Yield a batch for each reply, newest first. The caller stops at the one that reaches the period's start."""

    def read_thread(self, thread: str) -> Iterator[HitBatch]:
        return iter(())

    @property
    def url(self) -> str:
        """The base address, with no closing slash, query or password."""
        typed = self.settings["url"]
        return RequestTarget.of(typed if "://" in typed else f"https://{typed}").url.partition("?")[0].rstrip("/")

    def headers(self) -> dict[str, str]:
        return {}

    def get(self, path: str, params: Params | None = None, gap: float | None = None) -> Response:
        """Ask for a path under the base address, and stay away afterwards if that used up the allowance."""
        headers = {"Accept": "application/json", **self.headers()}
        reply = self.client.get(self.url + path, params, headers=headers, gap=gap or self.gap, seconds=self.timeout)
        if pause := _allowance_returns_in(reply):
            self.client.pause(reply.host, pause)
        return reply

    def data(self, reply: Response) -> Any:
        """The JSON of a successful reply."""
        self.ensure_ok(reply)
        if (found := json_of(reply.body)) is None:
            raise wrong_shape()
        return found

    def ensure_ok(self, reply: Response) -> None:
        try:
            reply.ensure_ok()
        except FetchError as error:
            body = json_of(reply.body)
            status = Status.THROTTLED if reply.throttled else self.meanings.get(reply.status, Status.FAILED)
            if error.problem is Problem.BOT_CHECK:
                status = Status.FAILED
            said = text(body, "message") or text(body, "error")
            message = f"{error} It said: {said}" if said else str(error)
            wait = reply.retry_after or _allowance_returns_in(reply)
            raise ServiceError(status, message, wait, gone=reply.status in (404, 410)) from None

    @contextmanager
    def translating_errors(self) -> Iterator[None]:
        """Turn whatever goes wrong into a ServiceError that is fit to show."""
        try:
            for field in self.fields:
                if field.required and not self.settings[field.name]:
                    raise ServiceError(Status.NEEDS_CREDENTIALS, f"{self.name} needs a setting: {field.label}.")
            yield
        except FetchError as error:
            status = Status.THROTTLED if error.problem is Problem.THROTTLED else Status.FAILED
            raise ServiceError(status, str(error), error.retry_after) from None
        except ServiceError as error:
            raise ServiceError(error.status, self._fit_to_show(str(error)), error.retry_after, error.gone) from None
        except Exception as error:  # A reply that nobody foresaw must not cost the other sources their poll.
            logger.exception("service=%s unexpected error", self.key)
            raise wrong_shape() from error

    def _fit_to_show(self, message: str) -> str:
        for secret in filter(None, self.secrets):  # Services quote what they were sent.
            message = message.replace(secret, "…")
        return " ".join(message.split())[:_LONGEST_MESSAGE]


def quoted(term: str) -> str:
    """A word as it is; anything else in quotes, so that no part of it is taken for an operator."""
    term = " ".join(term.replace('"', " ").replace("\\", " ").split())
    return term if _PLAIN_WORD.fullmatch(term) else f'"{term}"'


def _allowance_returns_in(reply: Response) -> float | None:
    for prefix in ("ratelimit", "x-ratelimit"):
        if reply.headers.get(f"{prefix}-remaining") == "0" and (reset := moment(reply.headers, f"{prefix}-reset")):
            return min(max((reset - datetime.now(UTC)).total_seconds(), 0.0), LONGEST_PAUSE) or None
    return None
