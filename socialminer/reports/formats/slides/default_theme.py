"""Our own 16:9 template: python-pptx's blank file with a new theme, master and layouts."""

from collections.abc import Iterable, Mapping
from typing import Any

from lxml import etree
from pptx import Presentation
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.util import Pt

from socialminer.reports.formats.slides.canvas import Box

FONT = "Arial"  # On every machine, or replaced by one of the same widths.
_CONTENT = Box(48, 120, 864, 376)
_LEFT, _RIGHT = _CONTENT.columns([1, 1], 32)


def default_template(colors: Mapping[str, str], has_logo: bool) -> Any:
    presentation = Presentation()
    presentation.slide_width, presentation.slide_height = Pt(960), Pt(540)
    del presentation.element.sldSz.attrib["type"]
    for part, kind in ((presentation.part, "printerSettings"), (presentation.part.package, "thumbnail")):
        part._rels.pop(next(key for key, relation in part._rels.items() if relation.reltype.endswith(kind)))
    layouts, master = presentation.slide_layouts, presentation.slide_master
    cover, single, _, double, *others = layouts
    for layout in (layouts[2], *others):
        layouts.remove(layout)
    _set_theme(master.part.part_related_by(RELATIONSHIP_TYPE.THEME), colors)

    title = _place("Title", 'type="title"', Box(48, 46, 740 if has_logo else 864, 62), 24, bold=True)
    footers = [
        _place("Footer", 'type="ftr" sz="quarter" idx="11"', Box(48, 508, 760, 16), 9, _MUTED, text=""),
        _place("Slide number", 'type="sldNum" sz="quarter" idx="12"', Box(852, 508, 60, 16), 9, _MUTED, align="r"),
    ]
    roles = [
        _place("Section", 'type="body" sz="quarter" idx="13"', Box(48, 28, 740, 16), 11, _color("tx2"), bold=True),
        _place("Findings", 'type="body" sz="quarter" idx="14"', Box(48, 410, 864, 60), 14),
        _place("Note", 'type="body" sz="quarter" idx="15"', _CONTENT.last(16), 10, _MUTED),
    ]
    _furnish(
        master,
        [_band(Box(0, 0, 960, 6), "accent1"), title, _place("Text", 'type="body" idx="1"', _CONTENT, 16), *footers],
    )
    _furnish(single, [title, _place("Content", 'idx="1"', _CONTENT, 16), *roles, *footers])
    halves = [_place("Left", 'sz="half" idx="1"', _LEFT, 16), _place("Right", 'sz="half" idx="2"', _RIGHT, 16)]
    _furnish(double, [title, *halves, *roles, *footers])
    _furnish(
        cover,
        [
            _band(Box(0, 0, 960, 380), "tx2"),
            _band(Box(0, 380, 960, 8), "accent2"),
            _place("Title", 'type="ctrTitle"', Box(64, 130, 832, 210), 44, _color("bg1"), bold=True, anchor="b"),
            _place("Subtitle", 'type="subTitle" idx="1"', Box(64, 424, 640, 80), 22, anchor="ctr"),
        ],
    )
    return presentation


def _color(name: str) -> str:
    return f'<a:solidFill><a:schemeClr val="{name}"/></a:solidFill>'


_MUTED = '<a:solidFill><a:srgbClr val="636D7E"/></a:solidFill>'


def _set_theme(part: Any, colors: Mapping[str, str]) -> None:
    theme = etree.fromstring(part.blob)
    theme.set("name", "Social Miner")
    slots = {"dk1": "text", "dk2": "ink", "lt2": "tint", "hlink": "ink", "folHlink": "ink"}
    for slot, name in (slots | {f"accent{number}": str(number) for number in range(1, 7)}).items():
        theme.find(f".//{qn('a:clrScheme')}/{qn(f'a:{slot}')}")[:] = [
            etree.Element(qn("a:srgbClr"), val=colors[name][1:].upper())
        ]
    for font in theme.iterfind(f".//{qn('a:fontScheme')}//{qn('a:latin')}"):
        font.set("typeface", FONT)
    part._blob = etree.tostring(theme, xml_declaration=True, encoding="UTF-8", standalone=True)


def _furnish(owner: Any, shapes: Iterable[str]) -> None:
    for shape in list(owner.shapes):
        shape._element.getparent().remove(shape._element)
    for number, xml in enumerate(shapes, 2):
        owner.shapes._spTree.append(parse_xml(f"<p:sp {nsdecls('p', 'a')}>{xml.replace('{id}', str(number))}</p:sp>"))


def _frame(box: Box, fill: str = "") -> str:
    place = f'<a:off x="{Pt(box.left)}" y="{Pt(box.top)}"/><a:ext cx="{Pt(box.width)}" cy="{Pt(box.height)}"/>'
    return f'<p:spPr><a:xfrm>{place}</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>{fill}</p:spPr>'


def _band(box: Box, color: str) -> str:
    names = '<p:nvSpPr><p:cNvPr id="{id}" name="Band"/><p:cNvSpPr/><p:nvPr userDrawn="1"/></p:nvSpPr>'
    return names + _frame(box, f"{_color(color)}<a:ln><a:noFill/></a:ln>")


def _place(
    name: str,
    kind: str,
    box: Box,
    size: int,
    color: str = "",
    *,
    bold: bool = False,
    align: str = "l",
    anchor: str = "t",
    text: str | None = None,
) -> str:
    content = f"<a:r><a:t>{name}</a:t></a:r>" if text is None else ""
    if "sldNum" in kind:
        content = '<a:fld id="{C1FF6DA9-008F-8B48-92A6-B652298478BF}" type="slidenum"><a:t>‹#›</a:t></a:fld>'
    look = f'<a:buNone/><a:defRPr sz="{size}00" b="{bold:d}">{color}</a:defRPr>'
    return (
        f'<p:nvSpPr><p:cNvPr id="{{id}}" name="{name}"/><p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr>'
        f"<p:nvPr><p:ph {kind}/></p:nvPr></p:nvSpPr>{_frame(box)}<p:txBody>"
        f'<a:bodyPr lIns="0" tIns="0" rIns="0" bIns="0" anchor="{anchor}"><a:normAutofit/></a:bodyPr>'
        f'<a:lstStyle><a:lvl1pPr marL="0" indent="0" algn="{align}">{look}</a:lvl1pPr></a:lstStyle>'
        f"<a:p>{content}</a:p></p:txBody>"
    )
