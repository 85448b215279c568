"""Limits on the searches of one web request, so that nobody's search stops the server. Jobs and commands have none."""

import threading
import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from django.db import OperationalError, connection

from socialminer.corpus.select.index.storage import backend
from socialminer.errors import UserError

T = TypeVar("T")

# A request that has searched for this long is slow. Slow ones may not take all of the web server's threads.
QUICK_SECONDS = 2.0
MOST_SLOW, MOST_SLOW_PER_USER = 6, 3
CHECK_SECONDS = 0.1
_TURN_SECONDS = 0.0003


class SearchStopped(UserError):
    """The search has no result, not even a partial one."""

    field = "q"


class TooSlow(SearchStopped):
    def __init__(self, seconds: float, progress: str = "") -> None:
        super().__init__(
            f"This search was stopped after {seconds:g} seconds. Add a rarer word that every article must have, "
            f"or use fewer wildcards and NEARs. {progress}".strip()
        )
        self.seconds = seconds


class TooBusy(SearchStopped):
    def __init__(self) -> None:
        super().__init__("Too many slow searches are running. Search again in a few seconds.")


class Allowance:
    """The time that one request may spend on searching. Its other work does not count."""

    def __init__(self, seconds: float, user: Callable[[], Hashable], is_abandoned: Callable[[], bool]) -> None:
        self.seconds, self.user, self.is_abandoned = seconds, user, is_abandoned
        self.spent = 0.0
        self.searching_since: float | None = None

    def refusal(self) -> SearchStopped | None:
        spent = self.spent + (time.monotonic() - self.searching_since if self.searching_since else 0)
        if spent > self.seconds:
            return TooSlow(self.seconds)
        if self.is_abandoned():
            return SearchStopped("This search was stopped, because nobody was waiting for it.")
        return None if self._has_room(is_slow=spent > QUICK_SECONDS) else TooBusy()

    def _has_room(self, *, is_slow: bool) -> bool:
        user = self.user()
        with _slow_lock:
            if self in _slow:
                return True
            if list(_slow.values()).count(user) >= MOST_SLOW_PER_USER or (is_slow and len(_slow) >= MOST_SLOW):
                return False
            if is_slow:
                _slow[self] = user
            return True


_allowance: ContextVar[Allowance | None] = ContextVar("allowance", default=None)
_slow: dict[Allowance, Hashable] = {}  # This process's slow requests, and their users.
_slow_lock = threading.Lock()


@contextmanager
def limited(allowance: Allowance) -> Iterator[None]:
    """Any search within it may raise SearchStopped, also where it is a part of a query that runs later."""
    token = _allowance.set(allowance)
    try:
        with connection.execute_wrapper(_execute):
            yield
    finally:
        _allowance.reset(token)
        with _slow_lock:
            _slow.pop(allowance, None)


@contextmanager
def searching() -> Iterator[None]:
    """The time within it counts. Long work must `check` as it goes."""
    check()
    allowance = _allowance.get()
    if allowance is None or allowance.searching_since:
        yield
        return
    allowance.searching_since = started = time.monotonic()
    try:
        yield
    finally:
        allowance.searching_since = None
        allowance.spent += time.monotonic() - started


def check() -> None:
    if (allowance := _allowance.get()) and (refusal := allowance.refusal()):
        raise refusal


def checked(items: Iterable[T]) -> Iterator[T]:
    """For a loop that may be long. It also gives way to other threads, which Python would let wait 5 ms each time."""
    due = 0.0
    for item in items:
        if time.monotonic() > due:
            check()
            time.sleep(0)
            due = time.monotonic() + _TURN_SECONDS
        yield item


def _execute(execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
    """Writes are let through: interrupting one would end SQLite's transaction behind Django's back."""
    allowance = _allowance.get()
    if allowance is None or backend().SEARCH not in sql or sql.startswith(("INSERT", "UPDATE", "DELETE")):
        return execute(sql, *arguments)
    with searching(), _watched(allowance):
        return execute(sql, *arguments)


@contextmanager
def _watched(allowance: Allowance) -> Iterator[None]:
    """While this thread waits for the database, another checks on its behalf."""
    interrupt, driver = backend().interrupt, connection.connection
    ended = threading.Event()
    refusals: list[SearchStopped] = []

    def watch() -> None:
        while not ended.wait(CHECK_SECONDS):
            if refusal := allowance.refusal():
                refusals.append(refusal)
                interrupt(driver)

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    except OperationalError:
        if not refusals:
            raise
    finally:
        ended.set()
        watcher.join()
    if refusals:
        raise refusals[0]
