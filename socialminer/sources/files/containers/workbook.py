"""XLSX, XLS and ODS: each visible sheet is a grid."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from socialminer.errors import UserError
from socialminer.sources.files.containers.grid import Grid, GridRow
from socialminer.sources.files.containers.unpack import Member
from socialminer.sources.files.limits import NoArticles
from socialminer.sources.files.options import ReadOptions

_LINK_CAPTION = re.compile(r"(?: ?(?:link|url|open|read|view|click|here|more|article|post|source)){1,3}", re.IGNORECASE)
_EXACT_INTEGERS = 1e15  # A spreadsheet keeps 15 digits.


def sheet_grids(member: Member, options: ReadOptions) -> Iterator[Grid]:
    is_xlsx = b"xl/workbook.xml" in member.data  # The other kinds give no hyperlinks.
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(member.data))
        names = _sheet_names(workbook, member.name, options.sheet)
        for name in names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False, load_hyperlinks=is_xlsx)
            label = f"{member.name} (sheet “{name}”)" if len(names) > 1 else member.name
            yield Grid(
                label,
                _rows(sheet, linked=is_xlsx),
                sheets=tuple(workbook.sheet_names),
            )
    except CalamineError as error:
        if "Cell limit" in str(error):
            raise UserError(f"{member.name} has a sheet of over 100 million cells: delete stray ones.") from None
        raise NoArticles(f"{member.name} is not a table, or is a damaged or password-protected workbook.") from None


def _sheet_names(workbook: CalamineWorkbook, name: str, wanted: str) -> list[str]:
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if not wanted:
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if names := [sheet.name for sheet in sheets if sheet.name.casefold() == wanted.casefold()]:
        return names
    raise UserError(f"{name} has no sheet “{wanted}”, only {', '.join(sheet.name for sheet in sheets)}.")


def _rows(sheet: CalamineSheet, *, linked: bool) -> Iterator[GridRow]:
    if sheet.start is None:
        return
    targets = defaultdict(list)
    for link in sheet.hyperlinks if linked else ():
        row, column = link.range[0]
        targets[row + 1].append((column - sheet.start[1], link.target))
    for number, values in enumerate(sheet.iter_rows(), 1):
        cells = [value if isinstance(value, str) else _text(value) for value in values]
        for column, target in targets.get(number, ()):
            if target and 0 <= column < len(cells) and _LINK_CAPTION.fullmatch(cells[column]):
                cells[column] = target
        yield number, cells


def _text(cell: object) -> str:
    if isinstance(cell, float):
        if abs(cell) >= _EXACT_INTEGERS:
            return f"{cell:E}"  # Visibly rounded, so that it is never taken for an id.
        return str(int(cell)) if cell.is_integer() else str(cell)
    return str(cell)
