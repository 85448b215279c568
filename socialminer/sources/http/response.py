"""A reply, read in full, and what its status and headers mean."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from urllib.parse import urljoin

from socialminer.sources.http.errors import FetchError, Problem

LONGEST_PAUSE = 86_400.0
_LINK = re.compile(r'<([^<>]*)>[^<]*?\brel="?([^";,<]*)')
_MAX_AGE = re.compile(r"\bmax-age=(\d{1,10})")


@dataclass(frozen=True, slots=True)
class Validators:
    """What makes the next request conditional. Store them only once the body's contents are stored."""

    etag: str = ""
    last_modified: str = ""

    def headers(self) -> dict[str, str]:
        named = {"If-None-Match": self.etag, "If-Modified-Since": self.last_modified}
        return {name: value for name, value in named.items() if value}


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    host: str
    url: str = field(repr=False)  # After redirects.
    headers: Mapping[str, str] = field(repr=False)  # Names in lower case.
    body: bytes = field(repr=False)
    moved_to: str = field(default="", repr=False)  # Where an unbroken chain of 301s and 308s led.
    asked_with: Validators = field(default=Validators(), repr=False)

    @property
    def content_type(self) -> str:
        return self.headers.get("content-type", "").partition(";")[0].strip().lower()

    @property
    def validators(self) -> Validators:
        if self.headers.get("expires") == "0":  # The publisher's way to say that they cannot be trusted.
            return Validators()
        kept = self.asked_with if self.status == 304 else Validators()
        return Validators(self.headers.get("etag", kept.etag), self.headers.get("last-modified", kept.last_modified))

    @property
    def unchanged(self) -> bool:
        """A 304, or a 200 from a server that ignored the condition but shows the same version."""
        if self.status != 200:
            return self.status == 304
        now, before = self.validators, self.asked_with
        if now.etag:
            return now.etag == before.etag
        return bool(now.last_modified) and now.last_modified == before.last_modified

    @property
    def retry_after(self) -> float | None:
        """Seconds that the host asks us to stay away, up to a day."""
        value = self.headers.get("retry-after", "")
        return min(float(value), LONGEST_PAUSE) if value.isdecimal() else _seconds_until(value)

    @property
    def fresh_for(self) -> float:
        """Seconds for which the host says that the body will not change, up to a day."""
        if match := _MAX_AGE.search(self.headers.get("cache-control", "")):
            return min(float(match[1]), LONGEST_PAUSE)
        return _seconds_until(self.headers.get("expires", "")) or 0.0

    @property
    def throttled(self) -> bool:
        return self.status == 429 or (self.status == 503 and self.retry_after is not None)

    def link(self, rel: str) -> str:
        """The address that the Link header gives for a relation, or an empty string."""
        for address, relations in _LINK.findall(self.headers.get("link", "")):
            if rel in relations.lower().split():
                try:
                    return urljoin(self.url, address)
                except ValueError:
                    continue
        return ""

    def ensure_ok(self) -> "Response":
        """Return a success or a 304; raise for every other status."""
        if 200 <= self.status < 300 or self.status == 304:
            return self
        problem, words = self._failure()
        message = f"{self.host} {words} (HTTP {self.status})."
        raise FetchError(problem, message, status=self.status, retry_after=self.retry_after, url=self.url)

    def _failure(self) -> tuple[Problem, str]:
        if self.headers.get("cf-mitigated") == "challenge":
            return Problem.BOT_CHECK, "answered with a bot check"
        if self.throttled:
            return Problem.THROTTLED, "asked us to slow down"
        if self.status in (401, 402, 403, 451):
            return Problem.DENIED, "refused access"
        if self.status == 404:
            return Problem.NOT_FOUND, "has nothing at that address"
        if self.status == 410:
            return Problem.GONE, "says that the address is gone for good"
        return Problem.BAD_REPLY, "had an error of its own" if self.status >= 500 else "did not serve the request"


def _seconds_until(http_date: str) -> float | None:
    try:
        moment = parsedate_to_datetime(http_date)
    except (ValueError, OverflowError):
        return None
    seconds = (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
    return min(max(seconds, 0.0), LONGEST_PAUSE)
