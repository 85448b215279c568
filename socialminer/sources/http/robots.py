"""robots.txt as RFC 9309 has it: a 4xx allows everything, and a 5xx or no answer means not now."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field

from protego import Protego

from socialminer.sources.http.addresses import RequestTarget
from socialminer.sources.http.errors import FetchError, Problem
from socialminer.sources.http.response import Response

AGENT = "SocialMiner"
_KEEP_SECONDS = 86_400
_KEEP_FAILURE_SECONDS = 300
_MOST_SITES = 5_000
_MOST_BYTES = 512_000  # The least that the RFC lets a reader stop at.
_LONGEST_DELAY = 60.0


@dataclass(slots=True)
class _Site:
    lock: threading.Lock = field(default_factory=threading.Lock)
    expires: float = 0.0
    rules: Protego | None = None
    failure: FetchError | None = None


class Robots:
    def __init__(self, fetch: Callable[[str], Response]):
        self._fetch = fetch
        self._sites: OrderedDict[str, _Site] = OrderedDict()
        self._lock = threading.Lock()

    def admit(self, target: RequestTarget) -> float:
        """Raise unless the site lets us fetch this address. Return the seconds it wants between requests."""
        site = self._site(target.origin)
        with site.lock:
            if site.expires <= time.monotonic():
                self._read(target, site)
            rules, failure = site.rules, site.failure
        if failure:
            raise FetchError(failure.problem, str(failure), retry_after=failure.retry_after)
        if rules is None:
            return 0.0
        if not rules.can_fetch(target.url, AGENT):
            message = f"The robots.txt of {target.authority} does not allow reading that page."
            raise FetchError(Problem.ROBOTS, message, url=target.url)
        return min(rules.crawl_delay(AGENT) or 0.0, _LONGEST_DELAY)

    def _site(self, origin: str) -> _Site:
        with self._lock:
            site = self._sites.setdefault(origin, _Site())
            self._sites.move_to_end(origin)
            if len(self._sites) > _MOST_SITES:
                self._sites.popitem(last=False)
            return site

    def _read(self, target: RequestTarget, site: _Site) -> None:
        site.rules, site.failure, keep = None, None, float(_KEEP_SECONDS)
        try:
            reply = self._fetch(f"{target.origin}/robots.txt")
            if reply.status >= 500 or reply.throttled:
                reply.ensure_ok()
            if reply.status == 200:
                site.rules = Protego.parse(reply.body[:_MOST_BYTES].decode("utf-8-sig", "replace"))
        except FetchError as error:
            if error.problem is not Problem.REDIRECTS:  # The RFC counts endless redirects as no file.
                site.failure, keep = error, min(error.retry_after or _KEEP_FAILURE_SECONDS, _KEEP_FAILURE_SECONDS)
        site.expires = time.monotonic() + keep
