"""A Selection's articles, a page at a time. A page starts after an article, so a deep one costs what the first does."""

from dataclasses import dataclass
from typing import Any

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce

from socialminer.corpus.models import AUTHORITY, Article
from socialminer.corpus.selection import Selection
from socialminer.errors import UserError
from socialminer.mining.sampling import spread

PAGE_SIZE = 50
ORDERS = {"newest": "Newest", "oldest": "Oldest", "authority": "Authority", "engagement": "Engagement"}

_KEYS: dict[str, list[Any]] = {
    "newest": [F("day"), F("published"), F("pk")],
    "oldest": [F("day"), F("published"), F("pk")],
    "authority": [AUTHORITY, F("pk")],
    "engagement": [Coalesce("engagement", -1), F("pk")],
}


@dataclass(frozen=True)
class Page:
    articles: list[Article]
    next_after: int | None  # What to pass for the following page.


def page_of(selection: Selection, order: str = "newest", after: int | None = None, size: int = PAGE_SIZE) -> Page:
    if order not in ORDERS:
        raise UserError(f"Articles can be ordered by {', '.join(ORDERS)}.")
    articles, keys = selection.articles(), _KEYS[order]
    place = _place(selection, keys, after)
    if order in ("newest", "oldest"):
        # Undated articles come last either way. They are asked for apart, as NULLs would spoil the index's order.
        among_undated = place is not None and place[0] is None
        ids = [] if among_undated else _ids(articles.exclude(day=None), keys, place, order, size + 1)
        if len(ids) <= size:
            ids += _ids(articles.filter(day=None), [F("pk")], (after,) if among_undated else None, order, size + 1)
    else:
        ids = _ids(articles, keys, place, order, size + 1)
    return Page(in_order(ids[:size]), ids[size - 1] if len(ids) > size else None)


def spread_ids(articles: QuerySet[Article], size: int) -> list[int]:
    """Evenly spread over time, newest first. The newest alone would show one day's news."""
    return list(spread(list(articles.order_by("-day", "-published", "-pk").values_list("pk", flat=True)), size))


def in_order(ids: list[int]) -> list[Article]:
    """The articles, with all that a row of a list shows."""
    held = Article.objects.select_related("outlet", "author", "story").in_bulk(ids)
    return [held[pk] for pk in ids if pk in held]


def _place(selection: Selection, keys: list[Any], after: int | None) -> tuple | None:
    if after is None:
        return None
    place = selection.domain.articles.filter(pk=after).values_list(*keys).first()
    if place is None:
        raise UserError("The list has changed since that page was shown. Start again from its top.")
    return place


def _ids(articles: QuerySet[Article], keys: list[Any], place: tuple | None, order: str, limit: int) -> list[int]:
    names = [f"key{number}" for number in range(len(keys))]
    sign, beyond = ("", "gt") if order == "oldest" else ("-", "lt")
    articles = articles.alias(**dict(zip(names, keys, strict=True))).order_by(*(sign + name for name in names))
    if place:
        later = Q(pk__in=[])
        for name, value in reversed(list(zip(names, place, strict=True))):
            later = Q(**{f"{name}__{beyond}": value}) | (Q(**{name: value}) & later)
        articles = articles.filter(later, **{f"key0__{beyond}e": place[0]})
    return list(articles.values_list("pk", flat=True)[:limit])
