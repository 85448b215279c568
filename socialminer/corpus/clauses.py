"""The kinds of condition that a Selection is made of. Each is said twice: in SQL for lists, on columns for counts."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import numpy as np
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.db.models.lookups import Exact

from socialminer.corpus import index
from socialminer.corpus.columns import Mask, Table
from socialminer.corpus.models import Sighting
from socialminer.corpus.sql import id_array
from socialminer.mining.query.tree import Query

_FIRST_SOURCE = Subquery(Sighting.objects.filter(article=OuterRef("pk")).order_by("pk").values("source")[:1])


@dataclass(frozen=True)
class Clause:
    sql: Callable[[], Q]
    mask: Callable[[Table], Mask] | None = None  # None where the columns cannot tell.
    reads: tuple[str, ...] = ()
    spans: Mapping[str, tuple[int, int]] = field(default_factory=dict)  # Nothing outside these passes.

    def __invert__(self) -> "Clause":
        mask = self.mask
        return Clause(lambda: ~self.sql(), (lambda table: ~mask(table)) if mask else None, self.reads)


def dated(start: date | None, end: date | None) -> Clause:
    bounds = {lookup: day for lookup, day in (("day__gte", start), ("day__lte", end)) if day}
    low, high = (start or date.min).toordinal(), (end or date.max).toordinal()

    def mask(table: Table) -> Mask:
        return (table["day"] >= low) & (table["day"] <= high)

    return Clause(lambda: Q(**bounds), mask, ("day",), {"day": (low, high)})


def equal(name: str, number: int) -> Clause:
    """A day, story, outlet or author. 0 is none."""
    spans = {name: (number, number)}
    return Clause(lambda: Q(**{name: number or None}), lambda table: table[name] == number, (name,), spans)


def one_of(name: str, numbers: Collection[int]) -> Clause:
    """0 is a standing, but no story."""
    wanted = [number for number in numbers if number or name == "standing"]
    lookup = {name: wanted[0]} if len(wanted) == 1 else {f"{name}__in": wanted}
    return Clause(lambda: Q(**lookup), lambda table: table.among(name, wanted), () if name == "id" else (name,))


def labelled(name: str, text: str) -> Clause:
    return Clause(lambda: Q(**{name: text}), lambda table: table.labelled(name, text.__eq__), (name,))


def listed(rows: QuerySet[Any], column: str = "article") -> Clause:
    """The articles that these rows name."""
    ids = rows.values(column)
    return Clause(lambda: Q(pk__in=ids), lambda table: table.holding(id_array(ids)))


def pointing_to(targets: Mapping[str, QuerySet[Any]]) -> Clause:
    """With one of these outlets, or one of these authors."""
    return Clause(
        lambda: Q(*((f"{name}__in", rows) for name, rows in targets.items()), _connector=Q.OR),
        lambda table: np.any([table.among(name, id_array(rows.values("pk"))) for name, rows in targets.items()], 0),
        tuple(targets),
    )


def supplied_by(sources: Collection[int], *, first: bool = False) -> Clause:
    """By any of these sources; with `first`, by the one given before any other."""
    named = set(map(str, sources))

    def sql() -> Q:
        sighted = Q(pk__in=Sighting.objects.filter(source__in=sources).values("article"))
        return sighted & Q(Exact(_FIRST_SOURCE, *sources)) if first else sighted

    def fits(label: str) -> bool:
        return not named.isdisjoint(label.split()[: 1 if first else None])

    return Clause(sql, lambda table: table.labelled("sources", fits), ("sources",))


def matching(domain_id: int, query: Query) -> Clause:
    return Clause(
        lambda: index.condition(domain_id, query),
        lambda table: index.mask(domain_id, query, table),
        index.columns_read(query),
    )
