"""Whose turn it is at a host, and how long to stay away after failures."""

import random
import threading
import time
from typing import Protocol

from socialminer.sources.http.response import LONGEST_PAUSE


class Pacer(Protocol):
    """Keeps one moment for each host: the earliest at which it may be asked again. Called from many threads."""

    def reserve(self, host: str, gap: float, patience: float) -> float:
        """Return the seconds until the host's next turn.

        If that is at most `patience`, the turn is the caller's, and the next comes `gap` seconds after it.
        Otherwise nothing changes.
        """

    def pause(self, host: str, seconds: float) -> None:
        """Give out no turn at the host for this long."""


class LocalPacer:
    """Pacing within one process."""

    def __init__(self) -> None:
        self._next_turn: dict[str, float] = {}
        self._lock = threading.Lock()

    def reserve(self, host: str, gap: float, patience: float) -> float:
        with self._lock:
            now = time.monotonic()
            wait = max(self._next_turn.get(host, now) - now, 0.0)
            if wait <= patience:
                self._next_turn[host] = now + wait + gap
            return wait

    def pause(self, host: str, seconds: float) -> None:
        with self._lock:
            self._next_turn[host] = max(self._next_turn.get(host, 0.0), time.monotonic() + seconds)


def backoff(failures: int, base: float, retry_after: float | None = None) -> float:
    """Seconds to wait after so many failures in a row: doubling, up to a day, and never less than the host asked."""
    doubled = base * 2 ** min(max(failures - 1, 0), 20)
    jittered = doubled * random.uniform(1.0, 1.25)  # Sources that failed together do not come back together.
    return min(max(jittered, retry_after or 0.0), LONGEST_PAUSE)
