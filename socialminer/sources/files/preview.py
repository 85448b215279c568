"""How a file would be read, for the analyst to check before anything is stored."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta, timezone
from itertools import islice
from pathlib import Path

from socialminer.errors import UserError
from socialminer.sources.dates import DateOrder, parse_date
from socialminer.sources.files import limits
from socialminer.sources.files.columns import column_key
from socialminer.sources.files.grid import Cells
from socialminer.sources.files.grids import grids
from socialminer.sources.files.guess import guess_columns
from socialminer.sources.files.layout import Layout
from socialminer.sources.files.mapping import table_rows
from socialminer.sources.files.options import ReadOptions
from socialminer.sources.files.plain import PLAIN
from socialminer.sources.files.reader import read_tables
from socialminer.sources.files.table import Table, date_order, open_grid
from socialminer.sources.files.unpack import members
from socialminer.sources.records import Row, Skipped

SAMPLE_ROWS = 500


@dataclass(frozen=True, slots=True)
class Header:
    """The table whose columns the analyst is shown: in a file of several, the best understood."""

    layout: Layout
    encoding: str
    sheets: tuple[str, ...]
    sample: list[Cells]

    @property
    def fingerprint(self) -> str:
        """The same for next month's file from the same tool."""
        return hashlib.sha256(" ".join(sorted(map(column_key, self.layout.header))).encode()).hexdigest()

    @property
    def guesses(self) -> dict[str, str]:
        return guess_columns(self.layout, self.sample) if self.layout.format is PLAIN else {}

    @property
    def is_known(self) -> bool:
        """Whether a vendor's format or the plain columns' own names leave nothing to check."""
        if self.layout.format is not PLAIN:
            return True
        exact = all(field == column_key(names[0]) for field, names in self.layout.columns.items())
        return exact and self.layout.has_content and not self.guesses


@dataclass(frozen=True, slots=True)
class Preview:
    rows: list[Row] = field(default_factory=list)  # The first rows of each table.
    tables: list[str] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    order: DateOrder | None = None
    needs_zone: bool = False
    ambiguous: str = ""  # A date that only the analyst can settle.
    problem: str = ""

    @property
    def is_ready(self) -> bool:
        return not (self.ambiguous or self.problem)


def read_header(path: Path, options: ReadOptions, name: str) -> Header:
    """Raises the UserError that an import would, if no choice of columns can help."""
    found = []
    for member in members(path, name):
        with suppress(limits.NoArticles):
            for grid in grids(member, options):
                with suppress(limits.NoArticles):
                    layout, rows = open_grid(grid, replace(options, columns=()))
                    sample = [row[1] for row in islice(rows, SAMPLE_ROWS) if not isinstance(row, Skipped)]
                    found.append(Header(layout, grid.encoding, grid.sheets, sample))
    usable = [header for header in found if header.sample and (header.layout.has_content or _is_table(header))]
    if not usable:
        read_tables(path, options, name)
        raise limits.NoArticles(f"{name} is not a table.")
    return max(usable, key=lambda header: (header.layout.score, len(header.sample)))


def preview(path: Path, options: ReadOptions, name: str) -> Preview:
    ambiguous = ""
    try:
        tables, passed_over = read_tables(path, options, name, first=SAMPLE_ROWS)
        try:
            orders = [date_order(table, options) for table in tables]
        except limits.AmbiguousDates:
            tables, passed_over = read_tables(path, options, name)  # A later row may settle it.
            orders = [date_order(table, options) for table in tables]
    except limits.AmbiguousDates as question:
        ambiguous, orders = question.example, [None] * len(tables)
    except UserError as error:
        return Preview(problem=str(error))
    parts = list(zip(tables, orders, strict=True))
    return Preview(
        rows=[row for table, order in parts for row in islice(table_rows(table, options, order), SAMPLE_ROWS)],
        tables=[table.name for table in tables],
        passed_over=[str(problem) for problem in passed_over if not isinstance(problem, limits.Empty)],
        order=next(filter(None, orders), None),
        needs_zone=any(_needs_zone(table, order or DateOrder.DAY_FIRST) for table, order in parts),
        ambiguous=ambiguous,
    )


def _is_table(header: Header) -> bool:
    names = [name for name in header.layout.header if name]
    regular = sum(len(row) == len(header.layout.header) for row in header.sample) > len(header.sample) / 2
    return regular and len(names) > 1 and all(map(str.isprintable, names))


def _needs_zone(table: Table, order: DateOrder) -> bool:
    elsewhere = timezone(timedelta(hours=1))
    return any(
        isinstance(moment := parse_date(text, UTC, order), datetime) and moment != parse_date(text, elsewhere, order)
        for _, text in islice(table.column("published"), SAMPLE_ROWS)
    )
