"""CSV with any usual delimiter."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice

from socialminer.errors import UserError
from socialminer.sources.files import limits
from socialminer.sources.files.columns.header import find_header, first_rows
from socialminer.sources.files.containers.encoding import Encoding
from socialminer.sources.files.containers.grid import Cells, Grid, GridRow
from socialminer.sources.files.options import ReadOptions
from socialminer.sources.records import Skipped

_DELIMITERS = ",\t;|"
_DECLARED_DELIMITER = re.compile(r'"?sep=([^\r\n"])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_JUDGED_CHARACTERS = 200_000  # Of one line.

csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_CELL_CHARACTERS))


def delimited_grid(name: str, opening: str, rest: Iterator[str], encoding: Encoding, options: ReadOptions) -> Grid:
    """`opening` holds the first lines, which reveal the delimiter, and `rest` yields the others."""
    declared = _DECLARED_DELIMITER.match(opening)
    sample = io.StringIO(opening[declared.end() if declared else 0 :], newline="").readlines()
    fits = {candidate: _fit(sample, candidate, options) for candidate in (declared[1] if declared else _DELIMITERS)}
    delimiter = max(fits, key=fits.__getitem__)
    return Grid(name, _rows(name, chain(sample, rest), delimiter, fits[delimiter][-1]), encoding, delimiter)


def _fit(lines: list[str], delimiter: str, options: ReadOptions) -> tuple[int, int, int]:
    """The right delimiter reveals the best header or, failing that, the most rows of its width, or the widest."""
    clipped = (line[:_JUDGED_CHARACTERS] for line in lines)
    head = first_rows(enumerate(islice(csv.reader(clipped, delimiter=delimiter), 1_000), 1))
    if not (header := find_header(head, options)):
        return 0, 0, 0
    width = len(header.cells)
    regular = sum(not isinstance(row, Skipped) and 1 < len(row[1]) == width for row in head)
    return header.score, regular, width


def _rows(name: str, lines: Iterator[str], delimiter: str, width: int) -> Iterator[GridRow]:
    """Rows numbered as a spreadsheet shows them. A stray quote spoils its own line at most."""
    number = damaged = 0
    taken: list[str] = []  # The lines of the row that is being read.
    swallowed: deque[str] = deque()  # Lines that a stray quote took along, to be read again.

    def take() -> Iterator[str]:
        while swallowed:
            taken.append(swallowed.popleft())
            yield taken[-1]
        for line in lines:
            taken.append(line)
            yield line

    while True:
        try:
            for cells in csv.reader(take(), delimiter=delimiter, strict=True):
                number += 1
                taken.clear()
                yield number, cells
            return
        except csv.Error as error:
            number += 1
            if "field limit" in str(error) and len(taken[0]) > limits.MAX_CELL_CHARACTERS:
                raise limits.long_cell(name, number) from None
        line = taken[0].rstrip("\r\n")
        repaired = _repair(line, delimiter, width)
        damaged += not repaired or len(taken) > 1
        if damaged > limits.MAX_DAMAGED_ROWS:
            raise UserError(f"{name} has over {limits.MAX_DAMAGED_ROWS:,} rows with unmatched quotes: export it again.")
        swallowed.extendleft(reversed(taken[1:]))
        taken.clear()
        yield (number, repaired) if repaired else Skipped(number, "A quotation mark is never closed.", line)


def _repair(line: str, delimiter: str, width: int) -> Cells | None:
    """Read a line whose writer did not escape its quotes, if that gives as many cells as the header has."""
    if line.startswith('"') and line.endswith('"') and len(cells := line[1:-1].split(f'"{delimiter}"')) == width:
        return cells
    cells = line.split(delimiter)
    if len(cells) != width:
        cells = next(csv.reader([line], delimiter=delimiter))
    return cells if len(cells) == width else None
