"""The guarded client: redirects, robots.txt and pacing around single exchanges."""

import base64
import json
import ssl
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from urllib.parse import quote, unquote_to_bytes, urlencode, urljoin
from weakref import WeakValueDictionary

from protego import Protego

from socialminer.sources.http.addresses import AddressPolicy, RequestTarget
from socialminer.sources.http.errors import FetchError, Problem
from socialminer.sources.http.pacing import LocalPacer, Pacer
from socialminer.sources.http.response import Response, Validators
from socialminer.sources.http.transport import Deadline, Transport

SECONDS = 20.0
MAX_BYTES = 15_000_000
MAX_REDIRECTS = 5
DEFAULT_PAUSE = 60.0  # After a 429 that names no time.
_REDIRECTS = frozenset({301, 302, 303, 307, 308})
_HARMLESS_HEADERS = ("accept", "if-")  # Any other may hold a key, and is not passed on to another host.

Params = Mapping[str, str | int | list[str]]

AGENT = "SocialMiner"
_KEEP_SECONDS = 86_400
_KEEP_FAILURE_SECONDS = 300
_MOST_SITES = 5_000
_MOST_BYTES = 512_000  # The least that the RFC lets a reader stop at.
_LONGEST_DELAY = 60.0


class Client:
    """Thread-safe. Keep one for the process, since it remembers each site's robots.txt.

    `private_hosts` are names, addresses or networks. `contact` goes into the User-Agent. Requests to one host go one
    at a time and `gap` seconds apart; one whose turn is more than `patience` seconds off fails as throttled.
    A request may name a gap of its own, which a client with no gap ignores.
    """

    def __init__(
        self,
        private_hosts: Iterable[str] = (),
        *,
        pacer: Pacer | None = None,
        contact: str = "",
        gap: float = 1.0,
        patience: float = 30.0,
        tls: ssl.SSLContext | None = None,
    ):
        self._policy = AddressPolicy(private_hosts)
        self._transport = Transport(self._policy, tls)
        self._pacer = pacer or LocalPacer()
        self._robots = Robots(self.get)
        self._gap = gap
        self._patience = patience
        reach_us = f"; +{quote(contact, safe=':/@?=&%+')}" if contact else ""
        self._agent = f"{AGENT}/1.0 (self-hosted media monitor{reach_us})"
        self._busy: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()
        self._busy_lock = threading.Lock()

    def get(
        self,
        url: str,
        params: Params | None = None,
        *,
        headers: Mapping[str, str] | None = None,
        validators: Validators | None = None,
        robots: bool = False,
        follow: bool = True,
        gap: float | None = None,
        seconds: float = SECONDS,
        max_bytes: int = MAX_BYTES,
    ) -> Response:
        """Fetch an address, whatever its status; `Response.ensure_ok` turns a bad status into an error.

        Set `robots` for pages and guessed paths, and not for a feed or API that a user asked for. `seconds` covers
        all redirects and the whole body, but not the wait for a turn.
        """
        target = RequestTarget.of(url)
        if params:
            target = replace(target, path=target.path + "?&"["?" in target.path] + urlencode(params, doseq=True))
        validators = validators or Validators()
        sent = {**_basic_auth(target), **validators.headers(), **(headers or {})}
        deadline, moved_to, permanent = Deadline(seconds), "", True
        for _ in range(MAX_REDIRECTS + 1):
            reply = self._send(target, sent, None, deadline, max_bytes, gap=gap, robots=robots)
            if not (follow and reply.status in _REDIRECTS and "location" in reply.headers):
                return replace(reply, moved_to=moved_to, asked_with=validators)
            previous, target = target, _redirected(reply)
            if not _may_share_credentials(previous, target):
                sent = {name: value for name, value in sent.items() if name.lower().startswith(_HARMLESS_HEADERS)}
            # An address that carries a password is never replaced, as the new one would lack it.
            permanent = permanent and reply.status in (301, 308) and not previous.userinfo
            moved_to = target.url if permanent else moved_to
        raise FetchError(Problem.REDIRECTS, f"{target.authority} redirected more than {MAX_REDIRECTS} times.")

    def post(
        self,
        url: str,
        data: object = None,
        *,
        headers: Mapping[str, str] | None = None,
        gap: float | None = None,
        seconds: float = SECONDS,
    ) -> Response:
        """Send `data` as JSON. Redirects are not followed, so that a password goes only where it was meant to."""
        target = RequestTarget.of(url)
        body = b"" if data is None else json.dumps(data).encode()
        sent = {**_basic_auth(target), **({"Content-Type": "application/json"} if body else {}), **(headers or {})}
        return self._send(target, sent, body, Deadline(seconds), MAX_BYTES, gap=gap, robots=False)

    def pause(self, host: str, seconds: float) -> None:
        """Keep every user of the pacer away from a host that asked for it in a way of its own."""
        self._pacer.pause(host, seconds)

    def _send(
        self,
        target: RequestTarget,
        headers: Mapping[str, str],
        body: bytes | None,
        deadline: Deadline,
        max_bytes: int,
        *,
        gap: float | None,
        robots: bool,
    ) -> Response:
        queued_at = time.monotonic()
        delay = self._robots.admit(target) if robots else 0.0
        with self._turn(target.authority, max(self._gap_at(target, gap), delay)):
            deadline.extend(time.monotonic() - queued_at)
            sent = {"User-Agent": self._agent, "Accept": "*/*", **headers}
            reply = self._transport.exchange(target, sent, body, deadline, max_bytes)
            if reply.throttled:
                self.pause(reply.host, DEFAULT_PAUSE if reply.retry_after is None else reply.retry_after)
            return reply

    def _gap_at(self, target: RequestTarget, named: float | None) -> float:
        if named is not None and self._gap:
            return named
        return self._gap / 10 if self._policy.lists(target.host) else self._gap  # One's own servers can take more.

    @contextmanager
    def _turn(self, host: str, gap: float) -> Iterator[None]:
        with self._busy_lock:
            busy = self._busy.setdefault(host, threading.Semaphore())
        # The turn is booked only once the host is free, so a pause asked for meanwhile holds for those in the queue.
        if not busy.acquire(timeout=self._patience):
            raise FetchError(Problem.THROTTLED, f"Other requests to {host} come first.", retry_after=self._patience)
        try:
            wait = self._pacer.reserve(host, gap, self._patience)
            if wait > self._patience:
                raise FetchError(Problem.THROTTLED, f"{host} needs a pause before it is asked again.", retry_after=wait)
            if wait > 0:
                time.sleep(wait)
            yield
        finally:
            busy.release()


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


def _basic_auth(target: RequestTarget) -> dict[str, str]:
    if not target.userinfo:
        return {}
    user, _, password = target.userinfo.partition(":")
    return {"Authorization": "Basic " + base64.b64encode(unquote_to_bytes(f"{user}:{password}")).decode()}


def _redirected(reply: Response) -> RequestTarget:
    # Headers are read as Latin-1, while servers write addresses in UTF-8: the bytes go back as they came.
    location = quote(reply.headers["location"], safe="%/:?#[]@!$&'()*+,;=", encoding="latin-1")
    try:
        return RequestTarget.of(urljoin(reply.url, location))
    except (ValueError, FetchError):
        raise FetchError(Problem.BAD_REPLY, f"{reply.host} redirected to something that is no web address.") from None


def _may_share_credentials(before: RequestTarget, after: RequestTarget) -> bool:
    return after.origin in (before.origin, f"https://{before.authority}")
