"""The kinds of condition that a Selection is made of. Each is said twice: in SQL for lists, on columns for counts."""

import operator
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import reduce
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.lookups import Exact

from socialminer.corpus import index
from socialminer.corpus.columns import Mask, Numbers, Table, tone_towards
from socialminer.corpus.models import Article, Sighting
from socialminer.corpus.sql import either, id_array, id_list
from socialminer.corpus.workbench.models import Tone
from socialminer.mining.query.tree import Query


@dataclass(frozen=True)
class Clause:
    sql: Callable[[], Q]
    mask: Callable[[Table], Mask]
    reads: tuple[str, ...] = ()
    spans: Mapping[str, tuple[int, int]] = field(default_factory=dict)  # Nothing outside these passes.

    def __invert__(self) -> "Clause":
        return Clause(lambda: ~self.sql(), lambda table: ~self.mask(table), self.reads)

    def __and__(self, other: "Clause") -> "Clause":
        return self._joined(operator.and_, other)

    def __or__(self, other: "Clause") -> "Clause":
        return self._joined(operator.or_, other)

    def _joined(self, join: Callable[[Any, Any], Any], other: "Clause") -> "Clause":
        return Clause(
            lambda: join(self.sql(), other.sql()),
            lambda table: join(self.mask(table), other.mask(table)),
            self.reads + other.reads,
        )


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
    spans = {name: (min(wanted), max(wanted))} if wanted and name == "id" else {}
    return Clause(lambda: Q(**lookup), lambda table: table.among(name, wanted), (name,), spans)


EVERYTHING = ~one_of("id", ())


def union(parts: Sequence[Clause]) -> Clause:
    """OR, for clauses that each list many articles."""
    if len(parts) == 1:
        return parts[0]
    return replace(reduce(operator.or_, parts), sql=lambda: either(Article, *(part.sql() for part in parts)))


def flagged(name: str) -> Clause:
    return Clause(lambda: Q(**{name: True}), lambda table: table[name] > 0, (name,))


def labelled(name: str, text: str) -> Clause:
    return Clause(lambda: Q(**{name: text}), lambda table: table.labelled(name, text.__eq__), (name,))


def toned(brand: str, label: str) -> Clause:
    """With this tone towards the brand that has this key. For an empty label, with none."""
    tones = Tone.objects.filter(article=OuterRef("pk"), brand=brand)
    return Clause(
        lambda: Q(Exists(tones.filter(label=label)) if label else ~Exists(tones)),
        lambda table: table.labelled("tones", lambda text: tone_towards(brand, text).label == label),
        ("tones",),
    )


def listed(rows: QuerySet[Any], column: str = "article") -> Clause:
    """The articles that these rows name."""
    ids = rows.values(column)
    return Clause(lambda: Q(pk__in=ids), lambda table: table.holding(id_array(ids)))


def pointing_to(name: str, rows: QuerySet[Any]) -> Clause:
    """With one of these outlets, or one of these authors."""
    return Clause(
        lambda: Q(**{f"{name}__in": rows}), lambda table: table.among(name, id_array(rows.values("pk"))), (name,)
    )


def among(ids: Numbers) -> Clause:
    return Clause(lambda: Q(pk__in=id_list(ids.tolist())), lambda table: table.holding(ids))


def supplied_by(sources: Collection[int], *, first: bool = False) -> Clause:
    """By any of these sources; with `first`, by the one given before any other."""
    named = set(map(str, sources))

    def sql() -> Q:
        sighted = Q(pk__in=Sighting.objects.filter(source__in=sources).values("article"))
        earliest = Subquery(Sighting.objects.filter(article=OuterRef("pk")).order_by("pk").values("source")[:1])
        return sighted & Q(Exact(earliest, *sources)) if first else sighted

    def fits(label: str) -> bool:
        return not named.isdisjoint(label.split()[: 1 if first else None])

    return Clause(sql, lambda table: table.labelled("sources", fits), ("sources",))


def matching(domain_id: int, query: Query) -> Clause:
    return Clause(
        lambda: index.condition(domain_id, query),
        lambda table: index.mask(domain_id, query, table),
        index.columns_read(query),
    )
