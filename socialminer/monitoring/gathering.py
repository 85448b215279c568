"""Fetching from many hosts at once, and storing the results so that one bad item costs no other."""

import logging
import queue
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from django.db import connection

from socialminer.errors import UserError
from socialminer.jobs.leases import LeaseLost, Stopping
from socialminer.jobs.outages import outage_of

Item = TypeVar("Item")
Result = TypeVar("Result")

log = logging.getLogger(__name__)

# After this long no more is begun: what is left stays due, and other jobs get their turn.
SLICE_SECONDS = 30
_STORE_EVERY_SECONDS = 1.0


class UnexpectedError(UserError):
    """An error that nobody foresaw. Its own message may quote an address or a key, so only the log has it."""

    def __init__(self, error: Exception):
        super().__init__(f"An unexpected error ({type(error).__name__}) occurred; the log has more.")


def is_interruption(error: Exception) -> bool:
    """Whether the error is about this process, and says nothing of the source or item at hand."""
    return isinstance(error, LeaseLost | Stopping) or bool(outage_of(error))


def gather(
    items: Sequence[Item], host_of: Callable[[Item], str], fetch: Callable[[Item], Result], threads: int
) -> Iterator[list[tuple[Item, Result | UserError]]]:
    """Yield what has come in, about every second. Each host's items are fetched in order, by one thread."""
    by_host = defaultdict(list)
    for item in items:
        by_host[host_of(item)].append(item)
    hosts = deque(by_host.values())
    results: queue.SimpleQueue[tuple[Item, Result | UserError] | None] = queue.SimpleQueue()
    interruptions: list[Exception] = []
    ends_at = time.monotonic() + SLICE_SECONDS

    def work() -> None:
        try:
            while True:
                for item in hosts.popleft():
                    if time.monotonic() < ends_at:
                        results.put((item, _attempt(fetch, item)))
        except IndexError:  # No host is left.
            pass
        except Exception as error:
            interruptions.append(error)
        finally:
            connection.close()
            results.put(None)

    running = min(threads, len(hosts))
    for _ in range(running):
        threading.Thread(target=work, daemon=True).start()
    try:
        while running:
            arrived, store_at = [], time.monotonic() + _STORE_EVERY_SECONDS
            while running and (left := store_at - time.monotonic()) > 0:
                try:
                    result = results.get(timeout=left)
                except queue.Empty:
                    break
                running -= result is None
                arrived += [result] if result else []
            yield arrived
            if interruptions:
                raise interruptions[0]
    finally:
        ends_at = 0


def store_apart(
    store: Callable[[list[tuple[Item, Result]]], None],
    results: list[tuple[Item, Result]],
    failure: Callable[[Exception], Result],
) -> None:
    """Store all together; if that fails, one by one. For a result that still fails, its `failure` is stored."""
    try:
        if results:
            store(results)
    except Exception as error:
        if is_interruption(error):
            raise
        if len(results) > 1:
            for result in results:
                store_apart(store, [result], failure)
        else:
            log.exception("item=%s could not be stored", results[0][0])
            store([(results[0][0], failure(error))])


def _attempt(fetch: Callable[[Item], Result], item: Item) -> Result | UserError:
    try:
        return fetch(item)
    except UserError as error:
        return error
    except Exception as error:
        if is_interruption(error):
            raise
        log.exception("item=%s could not be fetched", item)
        return UnexpectedError(error)
