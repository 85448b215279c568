"""A file format is data: the header names that give it away, and where each field comes from."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from operator import itemgetter

from socialminer.sources.files.cells import engagement, value_of
from socialminer.sources.files.containers.grid import Cells
from socialminer.sources.records import DateOrigin

Getter = Callable[[Cells], str]

_PUNCTUATION = re.compile(r"[\W_]+")


@dataclass(frozen=True, slots=True)
class DerivedField:
    """A value computed from other values. A column that the file lacks counts as empty."""

    compute: Callable[..., str]
    inputs: tuple["Source", ...] = ()
    choice: bool = False  # Given one input alone, `compute` would return it unchanged.


Source = str | DerivedField


@dataclass(frozen=True, slots=True)
class FileFormat:
    """`fields` has the keys of `options.FIELDS`, and may add `vendor_id`, `outlet_url` and `skip`.

    A row whose `skip` is not empty is skipped for that reason.
    """

    name: str
    signature: tuple[str, ...]
    fields: Mapping[str, Source]
    date_order: str = ""  # Holds unless a row contradicts it.
    zone: str = ""
    date_origin: DateOrigin = DateOrigin.FILE
    refusal: str = ""  # For an export that holds no articles: why, and what to download instead.
    first_cell: str = ""  # For a file without a header: an expression that its first cell matches...
    width: int = 0  # ...and its number of columns, which are then called "Column 1" and so on.


@lru_cache(maxsize=4096)
def _key(name: str) -> str:
    return _PUNCTUATION.sub("", unicodedata.normalize("NFKC", name).casefold())


def column_key(name: str) -> str:
    """A header cell without case, spaces and punctuation: "Published_At" and "published at" are one column."""
    return _key(name[:200])


def bind(source: Source, positions: Mapping[str, int]) -> Getter | None:
    """The function that takes `source` from a row, or None if the file has none of its columns."""
    if isinstance(source, str):
        position = positions.get(column_key(source))
        return None if position is None else itemgetter(position)
    getters = [bind(part, positions) for part in source.inputs]
    present = [getter for getter in getters if getter]
    if source.inputs and not present:
        return None
    if source.choice and len(present) == 1:
        return present[0]
    compute = source.compute
    return lambda cells: compute(*[getter(cells).strip() if getter else "" for getter in getters])


def column_names(source: Source) -> list[str]:
    return [source] if isinstance(source, str) else [name for part in source.inputs for name in column_names(part)]


def derive(compute: Callable[..., str], *inputs: Source) -> DerivedField:
    return DerivedField(compute, inputs)


def fixed(value: str) -> DerivedField:
    return DerivedField(lambda: value)


def first(*inputs: Source) -> DerivedField:
    """The first that is not empty."""
    return DerivedField(lambda *values: next(filter(value_of, values), ""), inputs, choice=True)


def total(*inputs: Source) -> DerivedField:
    def add(*values: str) -> str:
        counts = [number for number in map(engagement, values) if number is not None]
        return str(sum(counts)) if counts else ""

    return DerivedField(add, inputs, choice=True)


def joined(*inputs: Source) -> DerivedField:
    """Passages of one text. An excerpt that another passage contains is left out."""

    def join(*values: str) -> str:
        kept: list[str] = []
        for value in sorted(filter(None, values), key=len, reverse=True):
            if not any(value.strip(" .…") in longer for longer in kept):
                kept.append(value)
        return "\n".join(sorted(kept, key=values.index))

    return DerivedField(join, inputs, choice=True)


def paragraphs(*inputs: Source) -> DerivedField:
    return DerivedField(lambda *values: "\n".join(filter(value_of, values)), inputs, choice=True)


def pattern(template: str, *inputs: Source) -> DerivedField:
    """`template` with each {} filled in; empty unless all inputs have a value."""
    return DerivedField(lambda *values: template.format(*values) if all(values) else "", inputs)


def without(expression: str, source: Source) -> DerivedField:
    compiled = re.compile(expression, re.DOTALL)
    return DerivedField(lambda value: compiled.sub("", value), (source,))


def unless_same(source: Source, other: Source) -> DerivedField:
    return DerivedField(lambda value, own: "" if value == own else value, (source, other))


PLAIN = FileFormat("Plain columns", (), {})  # Its columns are worked out for each table.
LINK_LIST = FileFormat("List of links", ("source", "target"), {"source": "source", "target": "target"})
