"""Reading JSON that keeps no promises: keys go missing, and `false` or `[]` can stand in for an object."""

import json
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import Any

from socialminer.sources.dates import parse_date
from socialminer.sources.markup import storable
from socialminer.sources.services.types import Batch, Hit, ServiceError, Status

_LARGEST_COUNT = 2**31 - 1
_ENOUGH_TO_JUDGE = 3


class Unreadable(Exception):
    """An item lacks what identifies it."""


def json_of(body: bytes) -> Any:
    try:
        return json.loads(body.decode("utf-8-sig", "replace"), strict=False)
    except (ValueError, RecursionError):
        return None


def dig(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text(value: Any, *path: str) -> str:
    """A string, or a whole number written out, since ids come as either."""
    found = dig(value, *path)
    return storable(found).strip() if isinstance(found, str) else str(found) if type(found) is int else ""


def count(value: Any, *path: str) -> int | None:
    found = dig(value, *path)
    return min(max(found, 0), _LARGEST_COUNT) if type(found) is int else None


def total(value: Any, *keys: str) -> int | None:
    """The sum of the counts that are known."""
    known = [found for key in keys if (found := count(value, key)) is not None]
    return min(sum(known), _LARGEST_COUNT) if known else None


def moment(value: Any, *path: str) -> datetime | None:
    found = parse_date(text(value, *path))
    return found if isinstance(found, datetime) else None


def listed(value: Any, *path: str) -> list[Any]:
    found = dig(value, *path)
    return found if isinstance(found, list) else []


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


def batch_of(items: Sequence[Any], read: Callable[[Any], Hit | None]) -> Batch:
    """Read each item by itself. `read` returns None for one whose author wants it left out."""
    batch = Batch()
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
