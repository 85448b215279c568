"""The kinds of condition that a Selection is made of. Each picks rows from a table of columns."""

import operator
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import reduce
from typing import Any

from django.db.models import QuerySet

from socialminer.corpus.db import id_array
from socialminer.corpus.select import columns, index
from socialminer.corpus.select.columns import ColumnTable, Mask, Numbers, tone_towards
from socialminer.mining.query.tree import Query


@dataclass(frozen=True)
class Clause:
    mask: Callable[[ColumnTable], Mask]
    reads: tuple[str, ...] = ()
    spans: Mapping[str, tuple[int, int]] = field(default_factory=dict)  # Nothing outside these passes.

    def __invert__(self) -> "Clause":
        return Clause(lambda table: ~self.mask(table), self.reads)

    def __and__(self, other: "Clause") -> "Clause":
        return Clause(lambda table: self.mask(table) & other.mask(table), self.reads + other.reads)

    def __or__(self, other: "Clause") -> "Clause":
        return Clause(lambda table: self.mask(table) | other.mask(table), self.reads + other.reads)


def passing(domain_id: int, clauses: Iterable[Clause], *names: str) -> ColumnTable:
    """The ids and the named fields of the articles that pass them all.

    Inside a `changing` block, the columns still show the change's own articles as they were before it.
    """
    chosen = list(clauses)
    spans = {name: span for clause in chosen for name, span in clause.spans.items()}
    table = columns.load(domain_id, frozenset(names).union(*(clause.reads for clause in chosen)), **spans)
    return table.take(reduce(operator.and_, (clause.mask(table) for clause in chosen)), names)


def dated(start: date | None, end: date | None) -> Clause:
    low, high = (start or date.min).toordinal(), (end or date.max).toordinal()
    return Clause(lambda table: (table["day"] >= low) & (table["day"] <= high), ("day",), {"day": (low, high)})


def equal(name: str, number: int) -> Clause:
    """A day, story, outlet or author. 0 is none."""
    return Clause(lambda table: table[name] == number, (name,), {name: (number, number)})


def one_of(name: str, numbers: Collection[int]) -> Clause:
    """0 is a standing, but no story."""
    wanted = [number for number in numbers if number or name == "standing"]
    spans = {name: (min(wanted), max(wanted))} if wanted and name == "id" else {}
    return Clause(lambda table: table.among(name, wanted), (name,), spans)


EVERYTHING = ~one_of("id", ())


def flagged(name: str) -> Clause:
    return Clause(lambda table: table[name] > 0, (name,))


def labelled(name: str, fits: Callable[[str], object]) -> Clause:
    return Clause(lambda table: table.labelled(name, fits), (name,))


def toned(brand: str, label: str) -> Clause:
    """With this tone towards the brand that has this key. For an empty label, with none."""
    return labelled("tones", lambda text: tone_towards(brand, text).label == label)


def listed(rows: QuerySet[Any], column: str = "article") -> Clause:
    """The articles that these rows name."""
    return Clause(lambda table: table.holding(id_array(rows.values(column))))


def pointing_to(name: str, rows: QuerySet[Any]) -> Clause:
    """With one of these outlets, or one of these authors."""
    return Clause(lambda table: table.among(name, id_array(rows.values("pk"))), (name,))


def among(ids: Numbers) -> Clause:
    return Clause(lambda table: table.holding(ids))


def supplied_by(sources: Collection[int], *, first: bool = False) -> Clause:
    """By any of these sources; with `first`, by the one given before any other."""
    named = set(map(str, sources))
    return labelled("sources", lambda text: not named.isdisjoint(text.split()[: 1 if first else None]))


def matching(domain_id: int, query: Query) -> Clause:
    return Clause(lambda table: index.mask(domain_id, query, table), index.columns_read(query))
