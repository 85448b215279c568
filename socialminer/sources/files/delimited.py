"""CSV with any usual delimiter."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from socialminer.errors import UserError
from socialminer.sources.files import limits
from socialminer.sources.files.grid import Cells, Grid, GridRow
from socialminer.sources.files.layout import find_layout, first_rows
from socialminer.sources.files.options import ReadOptions
from socialminer.sources.records import Skipped

_DELIMITERS = ",\t;|"
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_DECLARED_DELIMITER = re.compile(r'"?sep=([^\r\n"])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_SAMPLE_CHARACTERS = 200_000

csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_CELL_CHARACTERS))


def delimited_grid(name: str, text: str, encoding: str, options: ReadOptions) -> Grid:
    if max(text.count("\n"), text.count("\r")) > limits.MAX_LINES:
        raise UserError(f"{name} has more than {limits.MAX_LINES:,} lines: split it.")
    declared = _DECLARED_DELIMITER.match(text)
    start = declared.end() if declared else 0
    sample = _LINE.findall(text, start, _SAMPLE_CHARACTERS)
    fits = {candidate: _fit(sample, candidate, options) for candidate in (declared[1] if declared else _DELIMITERS)}
    delimiter = max(fits, key=fits.__getitem__)
    return Grid(name, _rows(name, _LINE.findall(text, start), delimiter, fits[delimiter][1]), encoding, delimiter)


def _fit(lines: list[str], delimiter: str, options: ReadOptions) -> tuple[int, int]:
    """The header's score and width. The right delimiter reveals the best header or, failing that, the widest."""
    head = first_rows(enumerate(islice(csv.reader(lines, delimiter=delimiter), 1_000), 1))
    layout = find_layout(head, options)
    return (layout.score, len(layout.header)) if layout else (0, 0)


def _rows(name: str, lines: list[str], delimiter: str, width: int) -> Iterator[GridRow]:
    """Rows numbered as a spreadsheet shows them. A stray quote spoils its own line at most."""
    start = number = damaged = 0
    while start < len(lines):
        reader = csv.reader(map(lines.__getitem__, range(start, len(lines))), delimiter=delimiter, strict=True)
        consumed = 0
        try:
            for cells in reader:
                number, consumed = number + 1, reader.line_num
                yield number, cells
            return
        except csv.Error as error:
            number += 1
            if "field limit" in str(error) and len(lines[start + consumed]) > limits.MAX_CELL_CHARACTERS:
                raise limits.long_cell(name, number) from None
        line = lines[start + consumed].rstrip("\r\n")
        repaired = _repair(line, delimiter, width)
        damaged += not repaired or reader.line_num > consumed + 1
        if damaged > limits.MAX_DAMAGED_ROWS:
            raise UserError(f"{name} has over {limits.MAX_DAMAGED_ROWS:,} rows with unmatched quotes: export it again.")
        yield (number, repaired) if repaired else Skipped(number, "A quotation mark is never closed.", line)
        start += consumed + 1


def _repair(line: str, delimiter: str, width: int) -> Cells | None:
    """Read a line whose writer did not escape its quotes, if that gives as many cells as the header has."""
    if line.startswith('"') and line.endswith('"') and len(cells := line[1:-1].split(f'"{delimiter}"')) == width:
        return cells
    cells = line.split(delimiter)
    if len(cells) != width:
        cells = next(csv.reader([line], delimiter=delimiter))
    return cells if len(cells) == width else None
