"""Reading JSON that keeps no promises: keys go missing, and `false` or `[]` can stand in for an object."""

import json
from datetime import datetime
from typing import Any

from socialminer.sources.dates import parse_date
from socialminer.sources.markup import storable

_LARGEST_COUNT = 2**31 - 1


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
