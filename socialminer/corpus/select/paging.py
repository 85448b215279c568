"""A Selection's articles, a page at a time. A page starts after an article, so a deep one costs what the first does."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce
from numpy.typing import NDArray

from socialminer.corpus.db import id_list
from socialminer.corpus.models import AUTHORITY, Article, Domain, mean_authority
from socialminer.corpus.select.columns import ColumnTable, Numbers
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError
from socialminer.mining.sampling import spread

PAGE_SIZE = 50
ORDERS = {"newest": "Newest", "oldest": "Oldest", "authority": "Authority", "engagement": "Engagement"}

_BY_DATE = ("day", "published", "pk")
_KEYS: dict[str, tuple[Any, ...]] = {
    "newest": _BY_DATE,
    "oldest": _BY_DATE,
    "authority": (AUTHORITY, "pk"),
    "engagement": (Coalesce("engagement", -1), "pk"),
}


@dataclass(frozen=True)
class ArticlePage:
    articles: list[Article]
    next_after: int | None  # What to pass for the following page.


def page_of(
    selection: Selection, order: str = "newest", after: int | None = None, size: int = PAGE_SIZE
) -> ArticlePage:
    if order not in ORDERS:
        raise UserError(f"Articles can be ordered by {', '.join(ORDERS)}.")
    place = _place(selection, _KEYS[order], after)
    if order in ("newest", "oldest"):
        ids = _by_date(selection, order, place, size + 1)
    elif order == "authority":
        table = selection.table("link_authority", "outlet")
        ids = _highest(table.ids, authorities(selection.domain, table), place, size + 1)
    else:
        table = selection.table("engagement")
        ids = _highest(table.ids, table["engagement"], place, size + 1)
    return ArticlePage(in_order(ids[:size]), ids[size - 1] if len(ids) > size else None)


def spread_ids(selection: Selection, size: int) -> list[int]:
    """Evenly spread over the days, newest first. The newest alone would show one day's news."""
    table = selection.table("day")
    newest_first = np.argsort(table["day"], kind="stable")[::-1]
    return table.ids[newest_first[list(spread(range(len(table)), size))]].tolist()


def authorities(domain: Domain, table: ColumnTable) -> NDArray[np.float64]:
    """`Article.authority` for a table that has the outlet and the link authority."""
    of_outlet = np.zeros(1)
    if listed := sorted(domain.outlets.filter(listed_by__gt=0).values_list("pk", "authority")):
        outlets, scores = map(np.array, zip(*listed, strict=True))
        places = np.searchsorted(outlets, table["outlet"]).clip(max=len(outlets) - 1)
        of_outlet = np.where(outlets[places] == table["outlet"], scores[places], 0)
    return mean_authority(table.floats("link_authority"), of_outlet)


def in_order(ids: list[int]) -> list[Article]:
    """The articles, with all that a row of a list shows."""
    articles = Article.objects.filter(pk__in=id_list(ids)).select_related("outlet", "author", "story")
    held = {article.pk: article for article in articles}
    return [held[pk] for pk in ids if pk in held]


def _place(selection: Selection, keys: tuple[Any, ...], after: int | None) -> tuple | None:
    if after is None:
        return None
    place = selection.domain.articles.filter(pk=after).values_list(*keys).first()
    if place is None:
        raise UserError("The list has changed since that page was shown. Start again from its top.")
    return place


def _highest(ids: Numbers, scores: NDArray[Any], place: tuple | None, limit: int) -> list[int]:
    """The higher id wins a tie."""
    if place:
        later = (scores < place[0]) | ((scores == place[0]) & (ids < place[1]))
        ids, scores = ids[later], scores[later]
    if len(ids) > limit:
        least = np.partition(scores, -limit)[-limit]
        rows = np.concatenate([np.flatnonzero(scores > least), np.flatnonzero(scores == least)[-limit:]])
        ids, scores = ids[rows], scores[rows]
    return ids[np.lexsort((ids, scores))[::-1][:limit]].tolist()


def _by_date(selection: Selection, order: str, place: tuple | None, limit: int) -> list[int]:
    """Undated articles come last either way. They are asked for apart, as NULLs would spoil the index's order."""
    last_undated = place[-1] if place and place[0] is None else None
    ids = [] if last_undated else _dated(_nearest_days(selection, order, place, limit), order, place, limit)
    if len(ids) < limit:
        sign, undated = 1 if order == "oldest" else -1, selection.but(undated=True).table("day").ids
        undated = undated[sign * undated > sign * last_undated] if last_undated else undated
        ids += undated[::sign][:limit].tolist()
    return ids


def _nearest_days(selection: Selection, order: str, place: tuple | None, limit: int) -> QuerySet[Article]:
    """Enough of the selection to fill the page. A search's whole result would take long to sort."""
    if selection.has_only_dates():
        return selection.articles().exclude(day=None)
    table, sign = selection.table("day"), 1 if order == "oldest" else -1
    (days,), sizes = table.groups("day")
    here = place[0].toordinal() if place else 0
    ahead = (days > 0) & (sign * days > sign * here if place else True)
    days, passed = days[ahead][::sign], np.cumsum(sizes[ahead][::sign])
    wanted = [*days[: np.searchsorted(passed, limit) + 1].tolist(), *filter(None, [here])]
    near = (table["day"] >= min(wanted, default=1)) & (table["day"] <= max(wanted, default=0))
    return Article.objects.filter(pk__in=id_list(table.ids[near].tolist()))


def _dated(articles: QuerySet[Article], order: str, place: tuple | None, limit: int) -> list[int]:
    sign, beyond = ("", "gt") if order == "oldest" else ("-", "lt")
    if place:
        later = Q(pk__in=[])
        for name, value in reversed(list(zip(_BY_DATE, place, strict=True))):
            later = Q(**{f"{name}__{beyond}": value}) | (Q(**{name: value}) & later)
        articles = articles.filter(later, **{f"day__{beyond}e": place[0]})
    return list(articles.order_by(*(sign + name for name in _BY_DATE)).values_list("pk", flat=True)[:limit])
