"""The deck: a cover, and a slide for each panel."""

import io
from collections.abc import Iterator
from typing import IO, Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.enum.text import MSO_ANCHOR

from socialminer.reports.contents import Contents
from socialminer.reports.formats.slides.canvas import Box, Canvas, content_places
from socialminer.reports.formats.slides.charts import draw_bars, draw_timeline
from socialminer.reports.formats.slides.default_theme import default_template
from socialminer.reports.formats.slides.template import layouts_of, repacked
from socialminer.reports.formats.slides.writing import Paragraph, height_of, write_heading, write_table, write_text
from socialminer.reports.model import (
    Bars,
    Block,
    Figures,
    Items,
    Panel,
    Report,
    ReportTable,
    Sentences,
    Terms,
    TimeChart,
)
from socialminer.reports.text import clipped

_GAP, _CAPTION, _TILE, _PADDING = 16, 22, 108, 11


def write(contents: Contents, out: IO[bytes]) -> None:
    report, style = contents.report, contents.style
    colors, has_default_theme = style.colors, not style.template
    presentation = (
        default_template(colors, bool(style.logo)) if has_default_theme else Presentation(io.BytesIO(style.template))
    )
    layouts = layouts_of(presentation)

    cover = Canvas(presentation, layouts.cover, colors, has_default_theme=has_default_theme)
    _fill_cover(cover, report)
    if style.logo:
        corner = Box(736, 432, 160, 64) if has_default_theme else Box(cover.whole.width - 168, 28, 128, 48)
        _add_logo(cover, style.logo, corner)
    for panel in report.panels:
        layout = layouts.double if len(list(panel.blocks())) > 1 and panel.aside else layouts.single
        canvas = Canvas(presentation, layout, colors, has_default_theme=has_default_theme)
        _fill(canvas, panel, _content_area(canvas, layouts.single))
        canvas.add_footers(clipped(f"{report.title} · {report.period}", 140) if has_default_theme else "")
        canvas.finish()
        if style.logo and has_default_theme:  # An agency's template has its own, and no known room for another.
            _add_logo(canvas, style.logo, Box(812, 28, 100, 36))

    about = presentation.core_properties
    about.title, about.subject = clipped(report.title, 250), report.period
    about.author = about.last_modified_by = about.comments = ""
    about.created = about.modified = contents.made_at
    packed = io.BytesIO()
    presentation.save(packed)
    out.write(repacked(packed.getvalue()))


def _fill_cover(canvas: Canvas, report: Report) -> None:
    shapes = canvas.slide.shapes
    subtitles = [one for one in shapes.placeholders if one.placeholder_format.type == PP_PLACEHOLDER.SUBTITLE]
    below = Box(48, canvas.whole.height * 0.7, canvas.whole.width - 96, 60)
    subtitle = subtitles[0] if subtitles else canvas.text_shape(below, "content")
    write_heading(canvas, shapes.title or canvas.text_shape(below.cut(top=-120, bottom=60)), report.title, 44)
    write_heading(canvas, subtitle, report.subtitle, 22)
    canvas.finish()


def _content_area(canvas: Canvas, single: Any) -> Box:
    if len(places := content_places(single)) == 1:
        return canvas.box_of(places[0])
    top = min(canvas.box_of(canvas.slide.shapes.title).bottom + 8, canvas.whole.height * 0.35)
    return Box(48, top, canvas.whole.width - 96, canvas.whole.height - top - 48)


def _fill(canvas: Canvas, panel: Panel, area: Box) -> None:
    write_heading(canvas, canvas.slide.shapes.title, panel.headline, 24)
    if section := canvas.roles.get("Section"):
        section.text_frame.text = panel.section.upper()
    if panel.note:
        note = [Paragraph(panel.note, 10, "muted")]
        box = area.last(min(height_of(note, area.width), 40))
        write_text(canvas, canvas.text_shape(box, "Note"), note)
        area = area.cut(bottom=box.height + 8)
    if panel.findings:
        findings = [Paragraph(finding, 14, before=4, bullet="•") for finding in panel.findings]
        box = area.last(min(height_of(findings, area.width - 2 * _PADDING) + 2 * _PADDING + 1, area.height * 0.32))
        shape = canvas.text_shape(box, "Findings")
        canvas.fill(shape.fill, "tint")
        write_text(canvas, shape, findings, _PADDING)
        shape.text_frame.vertical_anchor = MSO_ANCHOR.MIDDLE
        area = area.cut(bottom=box.height + 12)
    columns = area.columns([panel.main_share, 1 - panel.main_share], 2 * _GAP) if panel.aside else [area]
    for blocks, column in zip((panel.main, panel.aside), columns, strict=False):
        for block, box in zip(blocks, _stacked(blocks, column), strict=True):
            _draw(canvas, block, box, panel.headline)


def _stacked(blocks: list[Block], column: Box) -> Iterator[Box]:
    """Tiles and terms take the height that they need, and the other blocks share the rest."""
    needed = [_fixed_height(block, column) for block in blocks]
    if isinstance(blocks[0], Items) and isinstance(blocks[-1], Bars):
        needed[0] = min(_CAPTION + height_of(_paragraphs(blocks[0]), column.width) + 1, column.height / 2)
    rest = (column.height - sum(needed) - _GAP * (len(blocks) - 1)) / max(needed.count(0), 1)
    for height in needed:
        yield column.first(height or rest)
        column = column.cut(top=(height or rest) + _GAP)


def _fixed_height(block: Block, column: Box) -> float:
    if isinstance(block, Terms):
        return _CAPTION + height_of(_paragraphs(block), column.width) + 1
    return min(_TILE, column.height * 0.36) if isinstance(block, Figures) else 0


def _draw(canvas: Canvas, block: Block, box: Box, headline: str) -> None:
    if block.title:
        write_text(canvas, canvas.text_shape(box.first(16)), [Paragraph(block.title, 12, "muted", bold=True)])
        box = box.cut(top=_CAPTION)
    match block:
        case TimeChart():
            draw_timeline(canvas, block, box)
        case Bars():
            draw_bars(canvas, block, box)
        case ReportTable():
            write_table(canvas, block, box, block.title or headline)
        case Figures():
            _draw_tiles(canvas, block, box)
        case _:
            write_text(
                canvas, canvas.text_shape(box, "" if isinstance(block, Terms) else "content"), _paragraphs(block)
            )


def _draw_tiles(canvas: Canvas, block: Figures, box: Box) -> None:
    for figure, place in zip(block.figures, box.columns([1] * len(block.figures), 12), strict=True):
        shape = canvas.text_shape(place)
        canvas.fill(shape.fill, "tint")
        value = Paragraph(figure.text, 20 if len(figure.text) > 9 else 30, "ink", bold=True, before=2)
        lines = [Paragraph(figure.label, 12, bold=True), value, Paragraph(figure.note, 11, "muted", before=2)]
        write_text(canvas, shape, lines, _PADDING + 2)


def _paragraphs(block: Sentences | Terms | Items) -> list[Paragraph]:
    if isinstance(block, Terms):
        return [Paragraph(", ".join(block.words), 14)]
    if isinstance(block, Sentences):
        return [Paragraph(sentence, 18, before=15, bullet="•") for sentence in block.sentences]
    found = []
    for item in block.items:
        if block.quoted:
            found.append(Paragraph(item.title, 17 if block.title else 20, before=34))
        else:
            found.append(Paragraph(item.title, 16, bold=True, before=20, bullet=item.badge))
        found.append(Paragraph(item.text, 14, before=3, indented=bool(item.badge)))
        found.append(
            Paragraph(
                item.byline, 12, "ink" if item.url else "muted", before=3, indented=bool(item.badge), url=item.url
            )
        )
    return [paragraph for paragraph in found if paragraph.text]


def _add_logo(canvas: Canvas, logo: bytes, room: Box) -> None:
    """As large as the room allows, against its right edge."""
    left, top, width, height = canvas.emus(room)
    picture = canvas.slide.shapes.add_picture(io.BytesIO(logo), left, top)
    scale = min(width / picture.width, height / picture.height)
    picture.width, picture.height = round(picture.width * scale), round(picture.height * scale)
    picture.left, picture.top = left + width - picture.width, top + (height - picture.height) // 2
    picture._element.xpath("./p:nvPicPr/p:cNvPr")[0].set("descr", "Logo")
