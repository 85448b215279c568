"""What every list shares: the filters of a Selection, and paging."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any, Generic, TypeVar

from django.http import HttpRequest
from ninja import Field, Schema

from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError
from socialminer.web.api.access import domain_of
from socialminer.web.routing import absolute

Item = TypeVar("Item")

_DESCRIBED = {
    "q": "A search, in the query language.",
    "from": "The first day, as 2024-01-31, in the domain's time zone.",
    "to": "The last day.",
    "story": "A story's id, or 0 for the articles in none.",
    "channel": "news, blog, forum, review, or a network's name.",
    "language": "A two-letter code.",
    "sentiment": "positive, neutral or negative, towards the selected brand or else the own one.",
    "brand": "own, any, several or a rival's id: the articles about it.",
}
# The common filters, for the documentation. Every other parameter of Explore's address works too.
FILTERS = {
    "parameters": [
        {"in": "query", "name": name, "description": text, "schema": {"type": "string"}}
        for name, text in _DESCRIBED.items()
    ]
}
_KNOWN = {*_DESCRIBED, *(field.name for field in fields(Selection))} - {"domain", "start", "end", "query"}


class Paging(Schema):
    offset: int = Field(0, ge=0, le=10**9)
    limit: int = Field(100, ge=1, le=1000)


class Page(Schema, Generic[Item]):
    count: int = Field(description="Of the whole list.")
    next: str | None = Field(description="The address of the following page.")
    items: list[Item]


def selection_of(request: HttpRequest, slug: str, own: Sequence[str] = ("offset", "limit")) -> Selection:
    """A misspelt filter is refused: ignoring it would return more than was asked for."""
    domain = domain_of(request, slug)
    if unknown := sorted(request.GET.keys() - _KNOWN - set(own)):
        raise UserError(f"There is no parameter “{unknown[0][:40]}” here.")
    return Selection.from_params(domain, request.GET)


def next_address(request: HttpRequest, **changes: Any) -> str:
    parameters = request.GET.copy()
    for name, value in changes.items():
        parameters[name] = str(value)
    return absolute(request, f"{request.get_full_path().partition('?')[0]}?{parameters.urlencode()}")


def paged(request: HttpRequest, paging: Paging, items: Any) -> dict[str, Any]:
    """`items` is a list or a queryset."""
    count, end = len(items) if isinstance(items, list) else items.count(), paging.offset + paging.limit
    following = next_address(request, offset=end) if end < count else None
    return {"count": count, "next": following, "items": list(items[paging.offset : end])}
