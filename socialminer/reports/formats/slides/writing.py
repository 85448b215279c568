"""Text and tables on a slide. A file cannot ask PowerPoint how much fits, so that is estimated, on the safe side."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Emu

from socialminer.reports.formats.slides.canvas import Box, Canvas
from socialminer.reports.model import ReportTable
from socialminer.reports.text import width_of

_LETTER, _BOLD_LETTER, _LINE = 0.51, 0.55, 1.2  # As shares of the font size.
_UNKNOWN_FONT = 0.88  # A template's font may be this much wider.
_INDENT = 1.5
_SHRINKING = [step / 20 for step in range(20, 8, -1)]
_CELL_MARGIN, _ROOMIEST_ROW = 4, 20
_PLAIN_TABLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"


@dataclass(frozen=True)
class Paragraph:
    text: str
    size: float
    color: str = "text"
    bold: bool = False
    before: float = 0
    bullet: str = ""  # A character, or a number.
    indented: bool = False
    url: str = ""

    def gap(self, scale: float) -> float:
        return self.before * scale**4  # Where room is short, the space gives way before the letters do.

    def height(self, width: float, scale: float = 1) -> float:
        size = self.size * scale
        room = width - (_INDENT * size if self.bullet or self.indented else 0)
        letters = max(room / size / (_BOLD_LETTER if self.bold else _LETTER), 1)
        return self.gap(scale) + math.ceil(max(width_of(self.text), 1) / letters) * size * _LINE


def height_of(paragraphs: Sequence[Paragraph], width: float, scale: float = 1) -> float:
    return sum(one.height(width, scale) for one in paragraphs) - paragraphs[0].gap(scale)


def fitting_scale(paragraphs: Sequence[Paragraph], width: float, height: float) -> float:
    return next((scale for scale in _SHRINKING if height_of(paragraphs, width, scale) <= height), _SHRINKING[-1])


def write_text(canvas: Canvas, shape: Any, paragraphs: Sequence[Paragraph], padding: float = 0) -> None:
    box, frame = canvas.box_of(shape), shape.text_frame
    frame.word_wrap, frame.auto_size, frame.vertical_anchor = True, MSO_AUTO_SIZE.NONE, MSO_ANCHOR.TOP
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = Emu(round(padding * canvas.unit))
    width = (box.width - 2 * padding) * (1 if canvas.has_default_theme else _UNKNOWN_FONT)
    scale = fitting_scale(paragraphs, width, box.height - 2 * padding)
    indent = round(_INDENT * max(one.size for one in paragraphs) * scale * canvas.unit)
    for place, one in enumerate(paragraphs):
        paragraph = frame.add_paragraph() if place else frame.paragraphs[0]
        paragraph.alignment, paragraph.line_spacing, paragraph.space_after = PP_ALIGN.LEFT, 1.0, Emu(0)
        paragraph.space_before = canvas.font_size(one.gap(scale) if place else 0)
        _set_bullet(paragraph._p.get_or_add_pPr(), one, indent)
        _add_run(canvas, paragraph, one, scale)


def write_heading(canvas: Canvas, shape: Any, text: str, size: float) -> None:
    """In the template's own font and colour. Only the size is ours, where a sentence would not fit."""
    box = canvas.box_of(shape)
    margin = 0 if canvas.has_default_theme else 14
    scale = fitting_scale([Paragraph(text, size, bold=True)], box.width - margin, box.height - margin / 2)
    run = shape.text_frame.paragraphs[0].add_run()
    run.text = text
    if scale < 1 or not canvas.has_default_theme:
        run.font.size = canvas.font_size(size * scale)


def write_table(canvas: Canvas, table: ReportTable, box: Box, description: str) -> None:
    widths = [one.width for one in box.columns([column.width for column in table.columns], 0)]
    rows = [[Paragraph(cell.text, 14, bold=not place) for place, cell in enumerate(row)] for row in table.rows]
    if table.has_header:
        rows.insert(0, [Paragraph(column.name, 12, "muted", bold=True) for column in table.columns])

    def heights(scale: float) -> list[float]:
        cells = (zip(row, widths, strict=True) for row in rows)
        return [max(one.height(width - 12, scale) for one, width in row) + 2 * _CELL_MARGIN for row in cells]

    scale = next((scale for scale in _SHRINKING if sum(heights(scale)) <= box.height), _SHRINKING[-1])
    spare = min(max(box.height - sum(heights(scale)), 0) / len(rows), _ROOMIEST_ROW)
    frame = canvas.slide.shapes.add_table(len(rows), len(widths), *canvas.emus(box))
    grid = frame.table
    grid.first_row, grid.horz_banding = table.has_header, False
    grid._tbl.tblPr[0].text = _PLAIN_TABLE
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = Emu(round(width * canvas.unit))
    for row, paragraphs, height in zip(grid.rows, rows, heights(scale), strict=True):
        row.height = Emu(round((height + spare) * canvas.unit))
        for cell, paragraph, column in zip(row.cells, paragraphs, table.columns, strict=True):
            _write_cell(canvas, cell, paragraph, scale, column.numeric)
    canvas.adopt(frame, description)


def _write_cell(canvas: Canvas, cell: Any, content: Paragraph, scale: float, numeric: bool) -> None:
    cell.margin_left, cell.margin_right = Emu(0), Emu(round(12 * canvas.unit))
    cell.margin_top = cell.margin_bottom = Emu(round(_CELL_MARGIN * canvas.unit))
    cell.vertical_anchor = MSO_ANCHOR.MIDDLE
    paragraph = cell.text_frame.paragraphs[0]
    paragraph.alignment = PP_ALIGN.RIGHT if numeric else PP_ALIGN.LEFT
    _add_run(canvas, paragraph, content, scale)
    color = '<a:solidFill><a:schemeClr val="bg1"><a:lumMod val="85000"/></a:schemeClr></a:solidFill>'
    cell._tc.get_or_add_tcPr().append(parse_xml(f'<a:lnB {nsdecls("a")} w="9525">{color}</a:lnB>'))


def _add_run(canvas: Canvas, paragraph: Any, content: Paragraph, scale: float) -> None:
    run = paragraph.add_run()
    run.text = content.text or " "  # An empty run would take the default size, and make its row tall.
    run.font.size, run.font.bold = canvas.font_size(content.size * scale), content.bold
    canvas.paint(run.font.color, content.color)
    if content.url:
        run.hyperlink.address = content.url


def _set_bullet(properties: Any, content: Paragraph, indent: int) -> None:
    properties.set("marL", str(indent if content.bullet or content.indented else 0))
    properties.set("indent", str(-indent if content.bullet else 0))
    if content.bullet.isdecimal():
        # Each number is stated, since the paragraphs between the entries would make PowerPoint begin again.
        bullet = f'buAutoNum type="arabicPeriod" startAt="{content.bullet}"'
    else:
        bullet = f'buChar char="{content.bullet}"' if content.bullet else "buNone"
    properties.append(parse_xml(f"<a:{bullet} {nsdecls('a')}/>"))
