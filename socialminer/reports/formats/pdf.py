"""A4 pages, typeset by Typst. The report goes in as JSON, so nothing in it is ever read as markup."""

import json
import re
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import IO, Any

import rendercv_fonts
import typst

from socialminer.reports.contents import Contents
from socialminer.reports.formats import svg
from socialminer.reports.model import Block, Panel, TimeChart, map_text

_TEMPLATE = Path(__file__).with_name("report.typ")
_EMOJI = re.compile("[\U0001f000-\U0001faff\U000e0020-\U000e007f\u2600-\u27bf\u2b50-\u2b55\u231a-\u23fa\ufe0f]\u200d?")
_PAGE_WIDTH = 700  # In the chart's own units, in which its text is 11 high.


def write(contents: Contents, out: IO[bytes]) -> None:
    report, colors = contents.report, contents.style.colors
    if not any("Emoji" in family for family in _fonts().families()):
        report = map_text(report, lambda text: _EMOJI.sub("", text))  # They would print as boxes.
    data = {
        "title": report.title,
        "subtitle": report.subtitle,
        "period": report.period,
        "colors": colors,
        "logo": list(contents.style.logo),
        "panels": [_panel(panel, colors) for panel in report.panels],
    }
    inputs, moment = {"report": json.dumps(data)}, int(contents.made_at.timestamp())
    out.write(typst.compile(_TEMPLATE, font_paths=_fonts(), sys_inputs=inputs, timestamp=moment))


@cache
def _fonts() -> typst.Fonts:
    """Noto Sans, with Chinese, Japanese and Korean. The machine's own fonts stand in for other scripts."""
    return typst.Fonts(font_paths=[rendercv_fonts.path_of["Noto Sans"]])


def _panel(panel: Panel, colors: dict[str, str]) -> dict[str, Any]:
    """An upright page is too narrow for a large chart beside an aside, so those are stacked."""
    beside = bool(panel.aside) and panel.main_share <= 0.5
    share = panel.main_share if beside else 1
    main, aside = (panel.main, panel.aside) if beside else (list(panel.blocks()), [])
    blocks = {
        "main": [_block(one, colors, share) for one in main],
        "aside": [_block(one, colors, 1 - share) for one in aside],
    }
    return asdict(panel) | blocks


def _block(block: Block, colors: dict[str, str], share: float) -> dict[str, Any]:
    if not isinstance(block, TimeChart):
        return asdict(block)
    width, gutter = round(_PAGE_WIDTH * share), svg.gutter(block)
    height, labels = (185, 8) if share == 1 else (125, 4)
    drawing = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="Noto Sans">'
        f'<svg x="{gutter}" width="{width - gutter - 4}" height="{height}" overflow="visible">'
        f"{svg.shapes(block, colors, height, labels)}</svg></svg>"
    )
    return asdict(block) | {"svg": drawing, "legend": list(map(asdict, block.legend if share == 1 else []))}
