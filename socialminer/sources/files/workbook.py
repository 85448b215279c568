"""XLSX, XLS and ODS: each visible sheet is a grid."""

import io
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from socialminer.errors import UserError
from socialminer.sources.files.grid import Grid, GridRow
from socialminer.sources.files.limits import NoArticles
from socialminer.sources.files.options import ReadOptions
from socialminer.sources.files.unpack import Member

_EXACT_INTEGERS = 1e15  # A spreadsheet keeps 15 digits.


def sheet_grids(member: Member, options: ReadOptions) -> Iterator[Grid]:
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(member.data))
        names = _sheet_names(workbook, member.name, options.sheet)
        for name in names:
            label = f"{member.name} (sheet “{name}”)" if len(names) > 1 else member.name
            yield Grid(
                label,
                _rows(workbook.get_sheet_by_name(name, load_merged_cells=False)),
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


def _rows(sheet: CalamineSheet) -> Iterator[GridRow]:
    if sheet.start is not None:
        for number, cells in enumerate(sheet.iter_rows(), 1):
            yield number, [cell if isinstance(cell, str) else _text(cell) for cell in cells]


def _text(cell: object) -> str:
    if isinstance(cell, float):
        if abs(cell) >= _EXACT_INTEGERS:
            return f"{cell:E}"  # Visibly rounded, so that it is never taken for an id.
        return str(int(cell)) if cell.is_integer() else str(cell)
    return str(cell)
