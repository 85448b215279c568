"""A grid whose header is known, cut down to the cells that matter and checked from top to bottom."""

import pickle
import re
import weakref
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from tempfile import TemporaryFile
from typing import IO, Generic, TypeVar

from socialminer.errors import UserError
from socialminer.sources.files import limits
from socialminer.sources.files.cells import BLANKS, count
from socialminer.sources.files.columns.contents import is_clock, is_outlet
from socialminer.sources.files.columns.header import find_header, first_rows
from socialminer.sources.files.columns.layout import ColumnLayout, lay_out
from socialminer.sources.files.containers.encoding import Encoding
from socialminer.sources.files.containers.grid import Cells, Grid, GridRow
from socialminer.sources.files.options import ReadOptions
from socialminer.sources.files.vendors.format import LINK_LIST, Getter
from socialminer.sources.records import Skipped

Item = TypeVar("Item")

MOST_IN_MEMORY = 100_000_000  # Bytes, roughly.
_ITEM_OVERHEAD = 600
_BLOCK = 2000

Values = tuple[int, list[str]]  # A row's number, and one value for each of the table's fields.

_TOTAL = re.compile(r"(?:grand )?(?:totals?|totale|totaal|sum|summe|gesamt)\b[\d\W]*(?:rows|articles)?", re.IGNORECASE)
_IDENTIFYING_FIELDS = ("title", "text", "thread", "vendor_id", "source", "target")
_SHOWN_COLUMNS = 8


class SpooledList(Generic[Item]):
    def __init__(self) -> None:
        self.newest: list[Item] = []  # Still in memory. The last item always is.
        self._size = self._stored = 0
        self._file: IO[bytes] | None = None
        self._offsets: list[int] = []

    def append(self, item: Item, characters: int) -> None:
        if self._size > MOST_IN_MEMORY:
            self._put_away()
        self.newest.append(item)
        self._size += characters + _ITEM_OVERHEAD

    def __len__(self) -> int:
        return self._stored + len(self.newest)

    def __iter__(self) -> Iterator[Item]:
        return self._walk(self._file) if self._file else iter(self.newest)

    def _walk(self, file: IO[bytes]) -> Iterator[Item]:
        for offset in self._offsets:
            file.seek(offset)
            yield from pickle.load(file)
        yield from self.newest

    def _put_away(self) -> None:
        if self._file is None:
            self._file = TemporaryFile()  # noqa: SIM115
            weakref.finalize(self, self._file.close)
        for start in range(0, len(self.newest), _BLOCK):
            self._offsets.append(self._file.seek(0, 2))
            pickle.dump(self.newest[start : start + _BLOCK], self._file)
        self._stored += len(self.newest)
        self.newest, self._size = [], 0


@dataclass(frozen=True, slots=True)
class FileTable:
    name: str
    layout: ColumnLayout
    encoding: Encoding | None
    fields: tuple[str, ...]
    rows: SpooledList[Values | Skipped]

    @property
    def lack(self) -> str:
        """Why a row of this table is of no use."""
        if self.layout.format is LINK_LIST:
            return "No source or no target."
        return "No web address." if self.layout.lists_outlets else "No title, text or thread."

    def column(self, field: str) -> Iterator[tuple[int, str]]:
        if field in self.fields:
            column = self.fields.index(field)
            yield from ((row[0], row[1][column]) for row in self.rows if not isinstance(row, Skipped))

    def values(self, field: str) -> Iterator[str]:
        return (value for _, value in self.column(field) if value and value not in BLANKS)

    def picked(self, *fields: str) -> Iterator[tuple[int, list[str]]]:
        """Each row's position among `rows`, and these values of it; empty for a field that the table lacks."""
        columns = [self.fields.index(field) if field in self.fields else None for field in fields]
        for position, row in enumerate(self.rows):
            if not isinstance(row, Skipped):
                yield position, ["" if column is None else row[1][column] for column in columns]


def open_grid(grid: Grid, options: ReadOptions) -> tuple[ColumnLayout, Iterator[GridRow]]:
    """The layout of `grid`, and the rows under its header."""
    head = first_rows(grid.rows)
    header = find_header(head, options)
    if header is None:
        raise limits.NoArticles(f"{grid.name} is not a table.") if head else limits.Empty(grid.name)
    if header.format.refusal:
        raise limits.NoArticles(f"{grid.name} {header.format.refusal}.")
    rows = chain(head[header.data_start :], grid.rows)
    opening = list(islice(rows, limits.JUDGED_ROWS))
    fitted = (_fit(row[1], len(header.cells), grid.delimiter) for row in opening if not isinstance(row, Skipped))
    sample = [cells for cells in fitted if cells and cells != header.cells and any(map(str.strip, cells))]
    return lay_out(header, sample, options), chain(opening, rows)


def read_table(grid: Grid, layout: ColumnLayout, rows: Iterator[GridRow], room: int = limits.MAX_ROWS) -> FileTable:
    """Read all rows, of which there may be `room`."""
    _check_columns(grid.name, layout)
    getters = _with_time(dict(layout.getters))
    fields, take = tuple(getters), tuple(getters.values())
    needed = ("url",) if layout.lists_outlets else _IDENTIFYING_FIELDS
    identifying = [fields.index(field) for field in needed if field in fields]
    header, width = layout.header, len(layout.header)
    table = FileTable(grid.name, layout, grid.encoding, fields, SpooledList())
    for row in rows:
        if len(table.rows) >= room:
            raise UserError(f"{grid.name} has more than {limits.MAX_ROWS:,} rows: split it.")
        if isinstance(row, Skipped):
            table.rows.append(row, len(row.content))
            continue
        number, cells = row
        size = len(content := "".join(cells))
        if not size or content.isspace():
            continue
        if size > limits.MAX_CELL_CHARACTERS and max(map(len, cells)) > limits.MAX_CELL_CHARACTERS:
            raise limits.long_cell(grid.name, number)
        fitted = cells if len(cells) == width else _fit(cells, width, grid.delimiter)
        if fitted is None:
            reason = "More cells than the header has columns: a delimiter in the text may lack its quotes."
        elif fitted == header:
            reason = "The header, repeated."
        elif fitted in layout.further_rows:
            reason = "A further row of the header."
        else:
            values = [getter(fitted).strip() for getter in take]
            if any(map(values.__getitem__, identifying)):
                table.rows.append((number, values), size)
                continue
            reason = table.lack
        table.rows.append(Skipped(number, reason, (grid.delimiter or ", ").join(cells)), size)
    if not table.rows:
        raise limits.NoArticles(f"{grid.name} has a header but no rows.")
    if isinstance(last := table.rows.newest[-1], tuple) and len(table.rows) > 1 and _is_total(last[1]):
        table.rows.newest[-1] = Skipped(last[0], "A row of totals.", ", ".join(last[1]))
    if layout.lists_outlets and not _mostly_outlets(table):
        raise unknown_columns(grid.name, layout)
    return table


def _check_columns(name: str, layout: ColumnLayout) -> None:
    if layout.missing:
        raise limits.NoArticles(f"{name} has no column “{layout.missing[0]}”: its header starts {_shown(layout)}.")
    if not layout.has_content:
        raise unknown_columns(name, layout)


def unknown_columns(name: str, layout: ColumnLayout) -> limits.NoArticles:
    if len(layout.header) == 1 or not _shown(layout):
        return limits.NoArticles(f"{name} is not a table with a title or text column.")
    return limits.NoArticles(
        f"{name} has no title or text column among {_shown(layout)}: name one (--column title=NAME)."
    )


def _shown(layout: ColumnLayout) -> str:
    return ", ".join(f"“{cell[:30]}”" for cell in layout.header[:_SHOWN_COLUMNS] if cell and cell.isprintable())


def _is_total(values: list[str]) -> bool:
    words = [value for value in values if value and count(value) is None]
    return len(values) > 1 and len(words) == 1 and bool(_TOTAL.fullmatch(words[0]))


def _mostly_outlets(table: FileTable) -> bool:
    """Articles whose title column was not recognised must not pass for a list of outlets."""
    verdicts = [is_outlet(url) for _, url in table.column("url")]
    return sum(verdicts) > len(verdicts) / 2


def _fit(cells: Cells, width: int, delimiter: str) -> Cells | None:
    if len(cells) < width:
        return cells + [""] * (width - len(cells))
    if not any(map(str.strip, cells[width:])):
        return cells[:width]
    return [delimiter.join(cells)] if width == 1 else None


def _with_time(getters: dict[str, Getter]) -> dict[str, Getter]:
    """Join a column of times to the column of days. Alone, a column called "time" may hold whole dates."""
    time, day = getters.pop("time", None), getters.get("published")

    def both(cells: Cells) -> str:
        assert day and time
        written, clock = day(cells), time(cells).strip()
        return f"{written} {clock}" if written and ":" not in written and is_clock(clock) else written

    if time:
        getters["published"] = both if day else time
    return getters
