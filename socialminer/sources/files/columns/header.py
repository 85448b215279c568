"""Finds a table's header, and the format that it reveals."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import takewhile

from socialminer.sources.files import limits
from socialminer.sources.files.columns import contents
from socialminer.sources.files.columns.guess import RULES, named_fields
from socialminer.sources.files.columns.names import read_name
from socialminer.sources.files.containers.grid import Cells, GridRow
from socialminer.sources.files.options import ReadOptions
from socialminer.sources.files.vendors.format import LINK_LIST, PLAIN, FileFormat, column_key
from socialminer.sources.files.vendors.media import MEDIA_FORMATS
from socialminer.sources.files.vendors.networks import NETWORK_FORMATS
from socialminer.sources.records import Skipped

FORMATS = (*MEDIA_FORMATS, *NETWORK_FORMATS)

_KNOWN_FORMAT_SCORE = 100
_LONGEST_FIELD_NAME = 80
_MOST_FURTHER_ROWS = 2


@dataclass(frozen=True, slots=True)
class HeaderRow:
    cells: Cells
    data_start: int  # The index of the next row among those that were searched.
    format: FileFormat
    score: int  # How surely this row is the header.

    @property
    def fullness(self) -> int:
        return sum(map(bool, self.cells))


def first_rows(rows: Iterable[GridRow]) -> list[GridRow]:
    """Take the rows among which a header is sought."""
    head = []
    for row in rows:
        if isinstance(row, Skipped) or any(map(str.strip, row[1])):
            head.append(row)
            if len(head) == limits.HEADER_SEARCH_ROWS:
                break
    return head


def find_header(head: list[GridRow], options: ReadOptions) -> HeaderRow | None:
    """The row that names the most fields or, where none names any, the first that is about as full as any."""
    rows = [
        _header_row([cell.strip() for cell in row[1][: limits.MAX_COLUMNS]], index + 1, options)
        for index, row in enumerate(head)
        if not isinstance(row, Skipped)
    ]
    if not rows:
        return None
    for format in FORMATS:
        if format.width == len(rows[0].cells) and re.fullmatch(format.first_cell, rows[0].cells[0]):
            return replace(_numbered(rows[0]), format=format, score=_KNOWN_FORMAT_SCORE)
    wide = [row for row in rows if 2 * row.fullness > max(other.fullness for other in rows)] or rows
    if known := next((row for row in rows if row.format is not PLAIN), None):
        return known
    named = [row for row in rows if row.score and not _holds_data(row, rows)]
    best = max(named, key=lambda row: row.score, default=None)
    if best and best.score > 1:
        # A survey's second header row spells out the first, and may name more.
        return next(row for row in named if row.score > 1 and row.fullness >= best.fullness)
    # A lone known word, as in a caption "Title: Q3 clippings", does not head a table that is much wider.
    if best and (len(best.cells) == 1 or best in wide):
        return best
    return _numbered(wide[0]) if _holds_data(wide[0], rows) else wide[0]


def further_header_rows(header: Cells, sample: list[Cells]) -> int:
    """How many of the first rows continue the header, as survey tools' do: they hold none of the dates and numbers."""
    data = sample[_MOST_FURTHER_ROWS:][:50] or sample[-1:]
    return len(list(takewhile(lambda row: _continues_header(header, row, data), sample[:_MOST_FURTHER_ROWS])))


def _continues_header(header: Cells, row: Cells, data: list[Cells]) -> bool:
    typed = [position for position in range(len(header)) if all(_is_typed(cells[position]) for cells in data)]
    if not typed or any(_is_typed(row[position]) for position in typed):
        return False
    names = [(column_key(header[position]), column_key(row[position])) for position in typed]
    return len(typed) >= 3 or any(name and name in below for name, below in names)


def _is_typed(cell: str) -> bool:
    return contents.is_number(cell) or bool(contents.days_of(cell))


def _holds_data(row: HeaderRow, rows: list[HeaderRow]) -> bool:
    """Whether it has a date, an address or a number in a column in which its neighbour has one too."""
    position = rows.index(row)
    neighbour = next((other.cells for other in rows[position + 1 :] or rows[:position][::-1]), [])
    tests = [contents.is_written_date, contents.is_address]
    if not row.score and not all(map(contents.is_number, filter(None, row.cells))):
        tests.append(contents.is_number)
    return any(test(cell) and test(under) for cell, under in zip(row.cells, neighbour, strict=False) for test in tests)


def _numbered(row: HeaderRow) -> HeaderRow:
    """For a table that starts without a header."""
    return replace(row, cells=[f"Column {n + 1}" for n in range(len(row.cells))], data_start=row.data_start - 1)


def _header_row(cells: Cells, data_start: int, options: ReadOptions) -> HeaderRow:
    keys = set(map(column_key, cells))

    def fits(format: FileFormat) -> bool:
        return bool(format.signature) and keys.issuperset(map(column_key, format.signature))

    if format := next(filter(fits, FORMATS), None):
        return HeaderRow(cells, data_start, format, _KNOWN_FORMAT_SCORE)
    names = [read_name(cell) for cell in cells if len(cell) <= _LONGEST_FIELD_NAME and not contents.is_address(cell)]
    if fits(LINK_LIST) and not any(RULES[field].score(name) for field in ("title", "text") for name in names):
        return HeaderRow(cells, data_start, LINK_LIST, _KNOWN_FORMAT_SCORE)
    chosen = keys.intersection(column_key(name) for _, name in options.columns if name)
    return HeaderRow(cells, data_start, PLAIN, named_fields(names) + len(chosen))
