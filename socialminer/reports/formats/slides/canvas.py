"""One slide: where things go on it, and which placeholder each of them fills."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.util import Emu

CONTENT = (PP_PLACEHOLDER.OBJECT, PP_PLACEHOLDER.BODY)
# Text placeholders with these names, in any template, take these parts of a slide.
ROLES = ("Section", "Findings", "Note")
_FOOTERS = (PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER)
_SHADES = {
    "text": (MSO_THEME_COLOR.TEXT_1, 0),
    "muted": (MSO_THEME_COLOR.TEXT_1, 0.35),
    "ink": (MSO_THEME_COLOR.TEXT_2, 0),
    "tint": (MSO_THEME_COLOR.BACKGROUND_1, -0.04),
}


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    width: float
    height: float

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def cut(self, top: float = 0, bottom: float = 0) -> "Box":
        return replace(self, top=self.top + top, height=max(self.height - top - bottom, 1))

    def first(self, height: float) -> "Box":
        return replace(self, height=height)

    def last(self, height: float) -> "Box":
        return replace(self, top=self.bottom - height, height=height)

    def columns(self, shares: Sequence[float], gap: float) -> list["Box"]:
        unit = (self.width - gap * (len(shares) - 1)) / sum(shares)
        lefts = (self.left + unit * sum(shares[:place]) + gap * place for place in range(len(shares)))
        return [replace(self, left=left, width=unit * share) for left, share in zip(lefts, shares, strict=True)]


def content_places(owner: Any) -> list[Any]:
    """A slide's or a layout's placeholders for content, from the left."""
    found = [one for one in owner.placeholders if one.placeholder_format.type in CONTENT and one.name not in ROLES]
    return sorted((one for one in found if one.width and one.height), key=lambda one: (one.left, one.top))


class Canvas:
    def __init__(self, presentation: Any, layout: Any, colors: Mapping[str, str], *, has_default_theme: bool) -> None:
        self.slide = presentation.slides.add_slide(layout)
        self.layout, self.colors, self.has_default_theme = layout, colors, has_default_theme
        self.unit = min(presentation.slide_width / 960, presentation.slide_height / 540)
        self.whole = Box(0, 0, presentation.slide_width / self.unit, presentation.slide_height / self.unit)
        names = {one.placeholder_format.idx: one.name for one in layout.placeholders}
        for one in self.slide.placeholders:
            one.name = names[one.placeholder_format.idx]
        self.roles = {one.name: one for one in self.slide.placeholders if one.name in ROLES}
        self.free = content_places(self.slide)

    def emus(self, box: Box) -> list[Emu]:
        return [Emu(round(length * self.unit)) for length in (box.left, box.top, box.width, box.height)]

    def font_size(self, size: float) -> Emu:
        return Emu(round(size * self.unit / 6350) * 6350)

    def box_of(self, shape: Any) -> Box:
        return Box(*((length or 0) / self.unit for length in (shape.left, shape.top, shape.width, shape.height)))

    def text_shape(self, box: Box, role: str = "") -> Any:
        """The placeholder of that role ("content" takes the next free one), or else a text box."""
        shape = self.free.pop(0) if role == "content" and self.free else self.roles.get(role)
        if shape is None:
            return self.slide.shapes.add_textbox(*self.emus(box))
        if box != self.box_of(shape):
            shape.left, shape.top, shape.width, shape.height = self.emus(box)
        return shape

    def adopt(self, frame: Any, description: str) -> None:
        """Let a chart or table fill the next placeholder, as if it had been inserted there."""
        frame._element.xpath("./p:nvGraphicFramePr/p:cNvPr")[0].set("descr", description)
        if self.free and self.free[0].placeholder_format.type == PP_PLACEHOLDER.OBJECT:
            place = self.free.pop(0)._element
            frame._element.xpath("./p:nvGraphicFramePr/p:nvPr")[0].insert(0, place.ph)
            place.getparent().remove(place)

    def paint(self, color: Any, name: str) -> None:
        """By the theme wherever it has the colour, so that a change of theme recolours the deck."""
        if name.isdecimal():
            color.theme_color = getattr(MSO_THEME_COLOR, f"ACCENT_{name}")
        elif name == "tint" and self.has_default_theme:
            color.theme_color = MSO_THEME_COLOR.BACKGROUND_2
        elif name in _SHADES:
            color.theme_color, color.brightness = _SHADES[name]
        else:
            color.rgb = RGBColor.from_string(self.colors[name][1:].upper())

    def fill(self, fill: Any, name: str) -> None:
        fill.solid()
        self.paint(fill.fore_color, name)

    def add_footers(self, text: str) -> None:
        """The layout's slide number and footer. A template's footer keeps its own text."""
        for one in self.layout.placeholders:
            if (kind := one.placeholder_format.type) in _FOOTERS:
                copy = deepcopy(one._element)
                copy.spPr.clear()
                copy.xpath("./p:nvSpPr/p:cNvPr")[0].set("id", str(self.slide.shapes._next_shape_id))
                self.slide.shapes._spTree.insert_element_before(copy, "p:extLst")
                if kind == PP_PLACEHOLDER.FOOTER and text:
                    self.slide.shapes[-1].text_frame.text = text

    def finish(self) -> None:
        """Remove the placeholders that stayed empty."""
        for one in list(self.slide.placeholders):
            if one.has_text_frame and not one.text_frame.text:
                one._element.getparent().remove(one._element)
