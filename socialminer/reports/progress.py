"""Reporting progress from inside a snapshot, where the reader's own connection cannot write."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from django.db import connection

Progress = Callable[[int, int], None]


@contextmanager
def from_outside(progress: Progress) -> Iterator[Progress]:
    """The same function, called in a thread with a connection of its own. What it raises comes back to the caller."""
    if connection.in_atomic_block:  # There will be no snapshot, and another connection would wait for this one.
        yield progress
        return
    with ThreadPoolExecutor(1) as outside:
        try:
            yield lambda done, total: outside.submit(progress, done, total).result()
        finally:
            outside.submit(lambda: connection.close()).result()
