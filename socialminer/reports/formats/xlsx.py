"""A workbook: a sheet of figures for each section, then the rows behind them. Rows are written as they are read."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from itertools import groupby
from pathlib import Path
from typing import IO, Any

from xlsxwriter import Workbook

from socialminer.files import temporary_folder
from socialminer.reports.contents import Contents
from socialminer.reports.model import Bars, Block, Figures, Items, Panel, ReportTable, Sentences, Terms, TimeChart
from socialminer.reports.rows import COMPARED_COLUMNS, Row

MOST_ROWS = 1_048_575  # Below the header. Further rows go on to a further sheet.
_WIDTHS = {"title": 70, "text": 50, "url": 40, "story": 40, "site": 24, "author": 20, "published": 18, "counted_in": 30}


class _Share(float):
    """A number to show as a percentage."""


def write(contents: Contents, out: IO[bytes]) -> None:
    report = contents.report
    with temporary_folder() as folder:
        book = _Book(out, folder, contents)
        for section, panels in groupby(report.panels, lambda panel: panel.section.partition(" · ")[0]):
            book.add_figures(section, f"{report.title} · {report.period}", list(panels))
        book.add_rows("Articles", contents.columns, contents.rows("table"), even_if_empty=True)
        book.add_rows("Compared articles", COMPARED_COLUMNS, contents.rows("compared"))
        book.workbook.close()


class _Book:
    def __init__(self, out: IO[bytes], folder: Path, contents: Contents) -> None:
        self.workbook = Workbook(out, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        self.workbook.set_properties({"title": contents.report.title, "created": contents.made_at})
        colors, look = contents.style.colors, self.workbook.add_format
        self.headline = look({"bold": True, "font_size": 13})
        self.caption = look({"bold": True, "font_color": colors["ink"]})
        self.muted = look({"font_color": colors["muted"]})
        self.header = look({"bold": True, "bg_color": colors["tint"], "bottom": 1, "bottom_color": colors["other"]})
        self.looks = {
            int: look({"num_format": "#,##0"}),
            _Share: look({"num_format": "0%"}),
            date: look({"num_format": "yyyy-mm-dd", "align": "left"}),
            datetime: look({"num_format": "yyyy-mm-dd hh:mm", "align": "left"}),
        }

    def add_figures(self, section: str, heading: str, panels: list[Panel]) -> None:
        sheet = self._sheet(section)
        sheet.hide_gridlines(2)
        sheet.set_column(0, 0, 52)
        sheet.set_column(1, 12, 20)
        lines = [([heading], self.muted), *(line for panel in panels for line in self._panel_lines(panel))]
        for number, (cells, look) in enumerate(lines):
            self._write(sheet, number, cells, look)

    def add_rows(self, name: str, columns: Sequence[str], rows: Iterable[Row], even_if_empty: bool = False) -> None:
        sheet = self._table_sheet(name, columns) if even_if_empty else None
        filled = 0
        for row in rows:
            if sheet is None or filled == MOST_ROWS:
                sheet, filled = self._table_sheet(name, columns), 0
            filled += 1
            self._write(sheet, filled, [_typed(name, row[name]) for name in columns])

    def _panel_lines(self, panel: Panel) -> Iterator[tuple[Sequence[Any], Any]]:
        yield from [([], None), ([panel.headline], self.headline)]
        yield from (([f"Finding: {finding}"], None) for finding in panel.findings)
        for block in panel.blocks():
            header, rows = _grid(block)
            yield [], None
            if block.title:
                yield [block.title], self.caption
            if any(header):
                yield header, self.header
            yield from ((row, None) for row in rows)
        if panel.note:
            yield from [([], None), ([panel.note], self.muted)]

    def _table_sheet(self, name: str, columns: Sequence[str]) -> Any:
        sheet = self._sheet(name)
        for position, column in enumerate(columns):
            sheet.set_column(position, position, _WIDTHS.get(column, 14))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, MOST_ROWS, len(columns) - 1)
        self._write(sheet, 0, columns, self.header)
        return sheet

    def _sheet(self, name: str) -> Any:
        name = re.sub(r"[\[\]:*?/\\']", " ", name)[:27]
        taken = sum(sheet.name.startswith(name) for sheet in self.workbook.worksheets())
        return self.workbook.add_worksheet(f"{name} {taken + 1}" if taken else name)

    def _write(self, sheet: Any, number: int, cells: Sequence[Any], look: Any = None) -> None:
        for position, cell in enumerate(cells):
            if isinstance(cell, str):
                # Never `write`, which would make a formula of "=1+1".
                if cell:
                    sheet.write_string(number, position, cell, look)
            elif isinstance(cell, date):
                sheet.write_datetime(number, position, cell, self.looks[type(cell)])
            elif cell is not None:
                sheet.write_number(number, position, cell, self.looks.get(type(cell)))


def _typed(column: str, value: Any) -> Any:
    if column in ("day", "published") and value and value >= "1900-03":  # Excel has no earlier days.
        return date.fromisoformat(value) if len(value) == 10 else datetime.fromisoformat(value[:19])
    return value


def _number(text: str, value: float | None) -> Any:
    return text if value is None else _Share(value) if text.endswith("%") else value


def _grid(block: Block) -> tuple[list[str], list[list[Any]]]:
    """A block's header and rows."""
    match block:
        case Figures():
            figures = [[one.label, _number(one.text, one.value), one.text, one.note] for one in block.figures]
            return ["Name", "Value", "As shown", "Note"], figures
        case Sentences():
            return [], [[sentence] for sentence in block.sentences]
        case Terms():
            return [], [[", ".join(block.words)]]
        case TimeChart():
            rows = zip(block.starts, *(one.values for one in block.series), strict=True)
            header = [block.unit.title(), *(one.name for one in block.series)]
            return header, [[_typed("day", start), *values] for start, *values in rows]
        case Bars():
            return ["Name", block.measure, "As shown"], [[bar.label, bar.count, bar.text] for bar in block.bars]
        case ReportTable():
            cells = [[_number(cell.text, cell.value) for cell in row] for row in block.rows]
            return [column.name for column in block.columns], cells
        case Items():
            return [], [list(filter(None, [one.title, one.text, one.byline, one.url])) for one in block.items]
