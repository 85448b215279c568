"""The column behind each field of a table: its format's, the analyst's choice, or a guess."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from socialminer.errors import UserError
from socialminer.sources.dates import time_zone
from socialminer.sources.files.cells import value_of
from socialminer.sources.files.columns.contents import ColumnSample
from socialminer.sources.files.columns.guess import ColumnGuess, guess_columns
from socialminer.sources.files.columns.header import HeaderRow, further_header_rows
from socialminer.sources.files.columns.names import Name, is_numbered_question, read_name
from socialminer.sources.files.containers.grid import Cells
from socialminer.sources.files.options import ReadOptions
from socialminer.sources.files.vendors.format import (
    LINK_LIST,
    PLAIN,
    FileFormat,
    Getter,
    Source,
    bind,
    column_key,
    column_names,
)

_CONTENT_FIELDS = ("title", "text", "thread")
_ZONE_IN_NAME = re.compile(
    r"(?<![a-z])(utc|gmt|UTC|GMT)(?![a-z]|\s?[+-])|[a-z](Utc|UTC|Gmt|GMT)$|([A-Z]\w+/[A-Z][\w/]+)"
)


@dataclass(frozen=True, slots=True)
class ColumnLayout:
    header: Cells
    names: Cells  # The header's cells, with a name of its own for each blank or repeated one.
    further_rows: list[Cells]  # Under the header, those that continue it.
    format: FileFormat
    score: int
    getters: Mapping[str, Getter]
    columns: Mapping[str, tuple[str, ...]]  # For each field, the names of the columns that it is read from.
    missing: tuple[str, ...]  # Columns that the analyst named and the header lacks.
    guess: ColumnGuess

    @property
    def has_content(self) -> bool:
        return self.format is not PLAIN or self.lists_outlets or any(field in self.getters for field in _CONTENT_FIELDS)

    @property
    def lists_outlets(self) -> bool:
        """Addresses with nothing to read and no dates."""
        return "url" in self.getters and self.getters.keys().isdisjoint((*_CONTENT_FIELDS, "published"))

    @property
    def captions(self) -> Cells:
        """The names, each with what a second header row adds to it: "Q3: What would you change?"."""
        labels = self.further_rows[0] if self.further_rows else self.names
        return [
            name if column_key(label) in ("", column_key(name)) else f"{name}: {label}"
            for name, label in zip(self.names, labels, strict=True)
        ]

    def captions_of(self, field: str) -> list[str]:
        captions = dict(zip(self.names, self.captions, strict=True))
        return [captions[name] for name in self.columns.get(field, ())]

    @property
    def guesses(self) -> dict[str, tuple[str, ...]]:
        """The columns that were worked out, leaving aside those that bear their field's own name."""
        guessed = {field: self.columns[field] for field in self.guess.sources}
        return {field: names for field, names in guessed.items() if field != column_key(names[0])}

    @property
    def zone(self) -> str:
        """The zone that the vendor is known to write, or that the header states, as in `created_utc`."""
        if self.format is not PLAIN or "published" not in self.columns:
            return self.format.zone
        position = self.names.index(self.columns["published"][0])
        for row in (self.header, *self.further_rows):
            if stated := _ZONE_IN_NAME.search(row[position]):
                with suppress(UserError):
                    return str(time_zone(stated[3] or "UTC"))
        return ""


def lay_out(header: HeaderRow, sample: list[Cells], options: ReadOptions) -> ColumnLayout:
    """`sample` holds the first rows under the header, each of its width."""
    format, names = header.format, _distinct(header.cells)
    further = sample[: further_header_rows(header.cells, sample)] if format is PLAIN else []
    labels = further[0] if further else [""] * len(names)
    positions = {column_key(name): position for row in (labels, names) for position, name in enumerate(row)}
    positions.pop("", None)
    chosen = dict(options.columns) if format is not LINK_LIST else {}
    guess = ColumnGuess({})
    if format is PLAIN:
        rows = sample[len(further) :]
        columns = [
            ColumnSample(name, _meaning(cell, label), [value_of(row[position]) for row in rows])
            for position, (name, cell, label) in enumerate(zip(names, header.cells, labels, strict=True))
        ]
        found = {field: positions.get(column_key(name)) for field, name in chosen.items()}
        guess = guess_columns(columns, {field: [] if at is None else [columns[at]] for field, at in found.items()})
    sources: dict[str, Source] = {**format.fields, **guess.sources, **chosen}
    if chosen.get("id"):
        sources.pop("vendor_id", None)
    getters = {field: getter for field, source in sources.items() if (getter := bind(source, positions))}
    read_from = {
        field: tuple(dict.fromkeys(names[positions[key]] for key in _keys(sources[field]) if key in positions))
        for field in getters
    }
    missing = tuple(name for field, name in chosen.items() if name and field not in getters)
    return ColumnLayout(header.cells, names, further, format, header.score, getters, read_from, missing, guess)


def _keys(source: Source) -> list[str]:
    return [column_key(name) for name in column_names(source)]


def _distinct(header: Cells) -> Cells:
    names: dict[str, str] = {}
    for number, cell in enumerate(header, 1):
        name = cell
        while not column_key(name) or column_key(name) in names:
            name = f"Column {number}: {name}" if name else f"Column {number}"
        names[column_key(name)] = name
    return list(names.values())


def _meaning(cell: str, label: str) -> Name:
    """Under "Q3" or a blank, a survey's second header row has the question."""
    if label and (not cell or is_numbered_question(cell)):
        return replace(read_name(label), is_question=True)
    return read_name(cell)
