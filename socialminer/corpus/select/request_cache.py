"""Within one request, what several parts of a page ask for is read once. Nothing outlasts the request."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_known: ContextVar[dict[Hashable, Any] | None] = ContextVar("known", default=None)


@contextmanager
def request_cache() -> Iterator[None]:
    token = _known.set({})
    try:
        yield
    finally:
        _known.reset(token)


def cached_per_request(function: Callable[P, T]) -> Callable[P, T]:
    """Its arguments must be hashable, and its callers must not alter the result."""

    @wraps(function)
    def recall(*arguments: P.args, **named: P.kwargs) -> T:
        known, key = _known.get(), (function, arguments, *named.items())
        if known is None:
            return function(*arguments, **named)
        if key not in known:
            known[key] = function(*arguments, **named)
        return known[key]

    return recall


def clear_request_cache() -> None:
    """After a change."""
    if known := _known.get():
        known.clear()
