"""Finds a table's header, and with it the format and the column behind each field."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from socialminer.sources.files import limits
from socialminer.sources.files.columns import Getter, Source, bind, column_key, column_names
from socialminer.sources.files.format import Format
from socialminer.sources.files.grid import Cells, GridRow
from socialminer.sources.files.media_formats import MEDIA_FORMATS
from socialminer.sources.files.network_formats import NETWORK_FORMATS
from socialminer.sources.files.options import ReadOptions
from socialminer.sources.files.plain import LINK_LIST, PLAIN
from socialminer.sources.records import Skipped

FORMATS = (*MEDIA_FORMATS, *NETWORK_FORMATS)

_CONTENT_FIELDS = ("title", "text", "thread")
_KNOWN_FORMAT_SCORE = 100


@dataclass(frozen=True, slots=True)
class Layout:
    header: Cells
    data_start: int  # The index of the first data row among the rows that were searched.
    format: Format
    getters: Mapping[str, Getter]
    columns: Mapping[str, tuple[str, ...]]  # For each field, the header cells that it is read from.
    missing: tuple[str, ...]  # Columns that the analyst named and the header lacks.

    @property
    def has_content(self) -> bool:
        return self.format is not PLAIN or self.lists_outlets or any(field in self.getters for field in _CONTENT_FIELDS)

    @property
    def lists_outlets(self) -> bool:
        """Addresses with nothing to read and no dates."""
        return "url" in self.getters and self.getters.keys().isdisjoint((*_CONTENT_FIELDS, "published"))

    @property
    def score(self) -> int:
        """How surely this row is the header: 0 if no article could be read under it."""
        if self.format is not PLAIN:
            return _KNOWN_FORMAT_SCORE
        return len(self.getters) if self.has_content or "url" in self.getters else 0


def first_rows(rows: Iterable[GridRow]) -> list[GridRow]:
    """Take the rows among which a header is sought."""
    head = []
    for row in rows:
        if isinstance(row, Skipped) or any(map(str.strip, row[1])):
            head.append(row)
            if len(head) == limits.HEADER_SEARCH_ROWS:
                break
    return head


def find_layout(head: list[GridRow], options: ReadOptions) -> Layout | None:
    """The row that names the most fields or, where none names any, the first of the fullest rows."""
    rows = [(index, row[1][: limits.MAX_COLUMNS]) for index, row in enumerate(head) if not isinstance(row, Skipped)]
    if not rows:
        return None
    index, cells = rows[0]
    for format in FORMATS:
        if format.width == len(cells) and re.fullmatch(format.first_cell, cells[0]):
            return _layout([f"Column {n + 1}" for n in range(format.width)], index, options, format)
    layouts = [_layout([cell.strip() for cell in cells], index + 1, options) for index, cells in rows]
    best = max(layouts, key=lambda layout: layout.score)
    fullest = max(layouts, key=lambda layout: sum(map(bool, layout.header)))
    # A lone known word, as in a caption "Title: Q3 clippings", does not head a table that is much wider.
    narrow = (
        best.score == 1 and len(best.header) > 1 and 2 * sum(map(bool, best.header)) <= sum(map(bool, fullest.header))
    )
    return best if best.score and not narrow else fullest


def _layout(header: Cells, data_start: int, options: ReadOptions, format: Format | None = None) -> Layout:
    positions: dict[str, int] = {}
    for position, name in enumerate(header):
        positions.setdefault(column_key(name), position)
    positions.pop("", None)
    format = format or _recognise(positions)
    chosen = dict(options.columns) if format is not LINK_LIST else {}
    sources: dict[str, Source] = {**format.fields, **chosen}
    if chosen.get("id"):
        sources.pop("vendor_id", None)
    getters = {field: getter for field, source in sources.items() if (getter := bind(source, positions))}
    columns = {
        field: tuple(dict.fromkeys(header[positions[key]] for key in _keys(sources[field]) if key in positions))
        for field in getters
    }
    missing = tuple(name for field, name in chosen.items() if name and field not in getters)
    return Layout(header, data_start, format, getters, columns, missing)


def _keys(source: Source) -> list[str]:
    return [column_key(name) for name in column_names(source)]


def _recognise(positions: Mapping[str, int]) -> Format:
    def fits(format: Format) -> bool:
        return bool(format.signature) and all(column_key(name) in positions for name in format.signature)

    if fits(LINK_LIST) and not any(bind(PLAIN.fields[field], positions) for field in ("title", "text")):
        return LINK_LIST
    return next(filter(fits, FORMATS), PLAIN)
