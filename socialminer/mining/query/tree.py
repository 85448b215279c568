"""A parsed query. Every node is a frozen value, so equal queries are equal and can key a cache."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from socialminer.errors import UserError

FieldName = Literal["site", "author", "language"]


class QueryError(UserError):
    """A query that cannot be run. `position` counts characters from 0."""

    def __init__(self, problem: str, position: int) -> None:
        super().__init__(f"The query has a problem at character {position + 1}: {problem}.")
        self.problem = problem
        self.position = position


@dataclass(frozen=True)
class Term:
    """A word, or a phrase of adjacent words. `words` are forms (see `tokens`), and may hold `?` or end in `*`."""

    words: tuple[str, ...]
    text: str = field(compare=False)  # As typed, for people and for search services.
    exact_case: bool = False
    in_title: bool = False


@dataclass(frozen=True)
class Near:
    """At most `distance` words stand between the two sides."""

    left: "Node"
    right: "Node"
    distance: int
    ordered: bool = False


@dataclass(frozen=True)
class Together:
    """`"a b c"~5`: all the terms, in any order, with at most `distance` other words among them."""

    parts: tuple[Term, ...]
    distance: int


@dataclass(frozen=True)
class Field:
    """The article's site, author or language is one of `values`."""

    name: FieldName
    values: tuple[str, ...]


@dataclass(frozen=True)
class And:
    parts: tuple["Node", ...]


@dataclass(frozen=True)
class Or:
    parts: tuple["Node", ...]


@dataclass(frozen=True)
class Not:
    part: "Node"


Node = Term | Near | Together | Field | And | Or | Not


@dataclass(frozen=True)
class Query:
    root: Node
    text: str = field(default="", compare=False)
    warnings: tuple[str, ...] = field(default=(), compare=False)


def negate(node: Node) -> Node:
    return node.part if isinstance(node, Not) else Not(node)


def all_of(nodes: Iterable[Node]) -> Node:
    """A flat conjunction without repeats, with its exclusions gathered into one last part."""
    flat = [part for node in nodes for part in (node.parts if isinstance(node, And) else [node])]
    parts: list[Node] = [part for part in dict.fromkeys(flat) if not isinstance(part, Not)]
    if excluded := [part.part for part in flat if isinstance(part, Not)]:
        parts.append(Not(any_of(excluded)))
    return parts[0] if len(parts) == 1 else And(tuple(parts))


def any_of(nodes: Iterable[Node]) -> Node:
    """A flat disjunction without repeats, with one part for all the values of a field."""
    flat = [part for node in nodes for part in (node.parts if isinstance(node, Or) else [node])]
    parts: list[Node] = [part for part in dict.fromkeys(flat) if not isinstance(part, Field)]
    values: dict[FieldName, list[str]] = {}
    for part in flat:
        if isinstance(part, Field):
            values.setdefault(part.name, []).extend(part.values)
    parts += [Field(name, tuple(dict.fromkeys(listed))) for name, listed in values.items()]
    return parts[0] if len(parts) == 1 else Or(tuple(parts))


def exclusions(query: Query) -> Query | None:
    """What the query as a whole excludes."""
    last = query.root.parts[-1] if isinstance(query.root, And) else query.root
    return Query(last.part) if isinstance(last, Not) else None


def wanted_parts(query: Query) -> set[Node]:
    """What the query requires besides its exclusions."""
    parts = query.root.parts if isinstance(query.root, And) else (query.root,)
    return {part for part in parts if not isinstance(part, Not)}


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case And() | Or() | Together():
            return node.parts
        case Near():
            return node.left, node.right
        case Not():
            return (node.part,)
    return ()


def walk(node: Node) -> Iterator[Node]:
    yield node
    for child in children(node):
        yield from walk(child)


def wanted_terms(node: Node, wanted: bool = True) -> Iterator[Term]:
    """The terms that count for an article, leaving out those that count against it."""
    if isinstance(node, Term) and wanted:
        yield node
    for child in children(node):
        yield from wanted_terms(child, wanted != isinstance(node, Not))
