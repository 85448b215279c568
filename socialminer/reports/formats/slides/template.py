"""An agency's own template: checking it, emptying it, and finding the layouts to use."""

import io
import zlib
from dataclasses import dataclass
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from lxml.etree import XMLSyntaxError
from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.exc import PythonPptxError

from socialminer.errors import UserError
from socialminer.reports.formats.slides.canvas import content_places
from socialminer.reports.style import MOST_TEMPLATE_BYTES

MOST_UNPACKED_BYTES = 200_000_000
_TYPES = "[Content_Types].xml"
_LEAST_CONTENT_SHARE = 0.3  # Of the slide. A smaller placeholder is a caption, as on a section's opening slide.


@dataclass(frozen=True)
class Layouts:
    cover: Any
    single: Any
    double: Any


def checked_template(content: bytes) -> bytes:
    """A .pptx or .potx as a presentation without slides, so that nothing of an earlier client's deck goes with it."""
    if len(content) > MOST_TEMPLATE_BYTES:
        raise UserError(f"A template can have at most {MOST_TEMPLATE_BYTES // 10**6} MB.")
    try:
        presentation = Presentation(io.BytesIO(repacked(content)))
        _remove_slides(presentation)
        layouts_of(presentation)
        out = io.BytesIO()
        presentation.save(out)
    except (BadZipFile, zlib.error, XMLSyntaxError, PythonPptxError, KeyError, ValueError, RuntimeError, EOFError):
        raise UserError("A template must be a PowerPoint file (.pptx or .potx) without a password or macros.") from None
    return out.getvalue()


def repacked(content: bytes) -> bytes:
    """Marked as a presentation, and without the times at which its parts were written."""
    out = io.BytesIO()
    with ZipFile(io.BytesIO(content)) as source, ZipFile(out, "w") as target:
        if sum(member.file_size for member in source.infolist()) > MOST_UNPACKED_BYTES:
            raise UserError(f"A template can unpack to at most {MOST_UNPACKED_BYTES // 10**6} MB.")
        for name in source.namelist():
            part = source.read(name)
            if name == _TYPES:
                part = part.replace(b"presentationml.template.main", b"presentationml.presentation.main")
            target.writestr(ZipInfo(name), part, ZIP_DEFLATED)
    return out.getvalue()


def layouts_of(presentation: Any) -> Layouts:
    layouts = [layout for master in presentation.slide_masters for layout in master.slide_layouts]
    titled = [layout for layout in layouts if PP_PLACEHOLDER.TITLE in _kinds(layout)]
    if not titled or not presentation.slide_width or not presentation.slide_height:
        raise UserError("This template has no slide layout with a title; add one in PowerPoint's Slide Master view.")
    least = _LEAST_CONTENT_SHARE * presentation.slide_width * presentation.slide_height

    def with_places(count: int) -> Any:
        places = ((layout, content_places(layout)) for layout in titled)
        fitting = [
            (layout, found)
            for layout, found in places
            if len(found) == count and (not count or sum(one.width * one.height for one in found) >= least)
        ]
        # Only a general placeholder can take a chart, and the template's first such layout is its plainest.
        fitting.sort(key=lambda pair: any(one.placeholder_format.type != PP_PLACEHOLDER.OBJECT for one in pair[1]))
        return fitting[0][0] if fitting else None

    single = with_places(1) or with_places(0) or titled[0]
    covers = (layout for layout in layouts if _kinds(layout) & {PP_PLACEHOLDER.CENTER_TITLE, PP_PLACEHOLDER.SUBTITLE})
    return Layouts(next(covers, single), single, with_places(2) or single)


def _kinds(layout: Any) -> set[Any]:
    return {one.placeholder_format.type for one in layout.placeholders}


def _remove_slides(presentation: Any) -> None:
    root = presentation.element
    for slide in root.xpath("./p:sldIdLst/p:sldId"):
        presentation.part.rels.pop(slide.rId)
    # Sections and custom shows name the slides, and PowerPoint would offer to repair the file.
    for element in root.xpath(
        "./p:sldIdLst/p:sldId | ./p:custShowLst | ./p:extLst/p:ext[*[local-name()='sectionLst']]"
    ):
        element.getparent().remove(element)
    package = presentation.part.package
    for owner in (package, presentation.part):
        for key, relation in list(owner._rels.items()):
            if relation.reltype.endswith(("/thumbnail", "properties", "/commentAuthors", "/authors", "/viewProps")):
                owner._rels.pop(key)
