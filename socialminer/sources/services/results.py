"""The results in a service's reply: which can be read, and how far back they reach."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import Any

from socialminer.sources.json_values import dig
from socialminer.sources.services.types import Hit, HitBatch, ServiceError, Status

_ENOUGH_TO_JUDGE = 3


class Unreadable(Exception):
    """An item lacks what identifies it."""


def required(found: str) -> str:
    if not found:
        raise Unreadable
    return found


def results(value: Any, *path: str) -> list[Any]:
    """The list that a reply must hold. Without it the reply is a failure, and never "no results"."""
    found = dig(value, *path)
    if not isinstance(found, list):
        raise wrong_shape()
    return found


def wrong_shape() -> ServiceError:
    return ServiceError(Status.FAILED, "The reply was not of the expected kind. The service may have changed.")


def batch_of(items: Sequence[Any], read: Callable[[Any], Hit | None]) -> HitBatch:
    """Read each item by itself. `read` returns None for one whose author wants it left out."""
    batch = HitBatch()
    for item in items:
        try:
            hit = read(item)
        except Unreadable:
            batch.unreadable += 1
            continue
        if hit:
            batch.hits.append(hit)
        else:
            batch.withheld += 1
    if batch.unreadable == len(items) >= _ENOUGH_TO_JUDGE:
        raise wrong_shape()
    return batch


def frontier(times: Iterable[datetime | None]) -> datetime | None:
    """How far back a newest-first page reaches. The last few vote, so one backdated item cannot end a walk."""
    return max([time for time in times if time][-3:], default=None)
