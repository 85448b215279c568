"""How a file would be read, for the analyst to check before anything is stored."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from socialminer.errors import UserError
from socialminer.sources.dates import DateOrder
from socialminer.sources.files import limits
from socialminer.sources.files.columns.guess_dates import Disagreement
from socialminer.sources.files.columns.layout import ColumnLayout
from socialminer.sources.files.containers.encoding import Encoding
from socialminer.sources.files.containers.grid import Cells
from socialminer.sources.files.containers.opening import grids
from socialminer.sources.files.containers.unpack import members
from socialminer.sources.files.conventions import conventions_of, date_order
from socialminer.sources.files.mapping import UNDATED, table_rows
from socialminer.sources.files.options import ReadOptions
from socialminer.sources.files.reader import check_encoding, read_tables
from socialminer.sources.files.table import FileTable, open_grid
from socialminer.sources.files.vendors.format import PLAIN, column_key
from socialminer.sources.records import Remark, Row, Skipped

SAMPLE_ROWS = 500


@dataclass(frozen=True, slots=True)
class Header:
    """The table whose columns the analyst is shown: in a file of several, the best understood."""

    layout: ColumnLayout
    encoding: Encoding | None
    sheets: tuple[str, ...]
    sample: list[Cells]

    @property
    def fingerprint(self) -> str:
        """The same for next month's file from the same tool."""
        return hashlib.sha256(" ".join(sorted(map(column_key, self.layout.header))).encode()).hexdigest()

    @property
    def guesses(self) -> dict[str, str]:
        return {field: " + ".join(names) for field, names in self.layout.guesses.items()}

    @property
    def guessed_encoding(self) -> str:
        return self.encoding.name if self.encoding and self.encoding.is_guess and not self.encoding.is_unicode else ""

    def confirmed(self, options: ReadOptions) -> ReadOptions:
        """The options of an analyst who is shown the guessed encoding."""
        return replace(options, encoding=options.encoding or self.guessed_encoding)

    @property
    def is_known(self) -> bool:
        """Whether a vendor's format or the plain columns' own names leave nothing to check."""
        layout = self.layout
        has_unread_dates = layout.guess.date.refused and "published" not in layout.getters
        return layout.format is not PLAIN or (layout.has_content and not (layout.guesses or has_unread_dates))


@dataclass(frozen=True, slots=True)
class Preview:
    rows: list[Row] = field(default_factory=list)  # The first rows of each table.
    tables: list[str] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    order: DateOrder | None = None
    remarks: list[str] = field(default_factory=list)
    why_undated: list[str] = field(default_factory=list)
    date_columns: Disagreement | None = None  # Between which the analyst must choose.
    ambiguous: str = ""  # A date that only the analyst can settle.
    problem: str = ""

    @property
    def is_ready(self) -> bool:
        return not (self.date_columns or self.ambiguous or self.problem)


def read_header(path: Path, options: ReadOptions, name: str) -> Header:
    """Raises the UserError that an import would, if no choice of columns can help."""
    found = []
    for member in members(path, name):
        with suppress(limits.NoArticles):
            for grid in grids(member, options):
                with suppress(limits.NoArticles):
                    layout, rows = open_grid(grid, options)
                    sample = [row[1] for row in islice(rows, SAMPLE_ROWS) if not isinstance(row, Skipped)]
                    found.append(Header(layout, grid.encoding, grid.sheets, sample))
    usable = [header for header in found if header.sample and (header.layout.has_content or _is_table(header))]
    if not usable:
        read_tables(path, options, name)
        raise limits.NoArticles(f"{name} is not a table.")
    return max(usable, key=lambda header: (header.layout.score, len(header.sample)))


def preview(path: Path, options: ReadOptions, name: str) -> Preview:
    try:
        tables, passed_over = read_tables(path, options, name, first=SAMPLE_ROWS)
        for table in tables:
            check_encoding(table)
        doubt = next(filter(None, (table.layout.guess.date.doubt for table in tables)), None)
        orders, ambiguous = _orders(tables, path, options, name)
    except UserError as error:
        return Preview(problem=str(error))
    parts = zip(tables, orders, strict=False)
    rows = [row for table, order in parts for row in table_rows(table, conventions_of(table, order, options))]
    remarks = () if doubt or ambiguous else dict.fromkeys(row.text for row in rows if isinstance(row, Remark))
    return Preview(
        rows=[row for row in rows if not isinstance(row, Remark)],
        tables=[table.name for table in tables],
        passed_over=[str(problem) for problem in passed_over if not isinstance(problem, limits.Empty)],
        order=next(filter(None, orders), None),
        remarks=[text for text in remarks if not text.startswith(UNDATED)],
        why_undated=[text for text in remarks if text.startswith(UNDATED)],
        date_columns=doubt,
        ambiguous="" if doubt else ambiguous,
    )


def _orders(tables: list[FileTable], path: Path, options: ReadOptions, name: str) -> tuple[list[DateOrder | None], str]:
    """Each table's date order, or else the date that leaves it open."""
    with suppress(limits.AmbiguousDates):
        return [date_order(table, options) for table in tables], ""
    try:
        whole, _ = read_tables(path, options, name)  # A later row may settle it.
        return [date_order(table, options) for table in whole], ""
    except limits.AmbiguousDates as question:
        return [None] * len(tables), question.example


def _is_table(header: Header) -> bool:
    names = [name for name in header.layout.header if name]
    regular = sum(len(row) == len(header.layout.header) for row in header.sample) > len(header.sample) / 2
    return regular and len(names) > 1 and all(map(str.isprintable, names))
