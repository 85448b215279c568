"""Reports frozen in format 1 name imported files, and quote pinned notes and the reasons for query edits.

The team still sees them whole. This takes those parts out for a client, by the fixed wording of that format.
"""

import re
from collections.abc import Collection
from dataclasses import replace

from socialminer.reports.model import Cell, Item, Items, Panel, Report, ReportTable
from socialminer.reports.text import clipped
from socialminer.wording import listed

# Each of these ends its text with a list of sources.
_LEFT_OUT = (
    (re.compile(r"(Not comparable with the \w+ before|Counts rest on different sources): .*"), r"\1."),
    (re.compile(r" Left out: .*"), ""),
)
_SOURCE_FILTER = re.compile(r"(?:^|(?<=; )|(?<=: ))(?:Sources?|First found by): .*")
# A peak's size and stories, the source that supplied most, and its copies.
_PEAK = re.compile(r"(.*(?:for much of it|” \([\d,]+\)(?: makes? up \S+)?)\.) .*?( [\d,]+ \(\S+\) are copies of .*)?")
_COLLECTION_CHANGED = ("The import of ", "Coverage by ", "Query edited (")
_CHANGE = re.compile(r"(\d\d? \w+ \d{4}): (Query edited )?.*?(?= \d\d? \w+ \d{4}: |$)")


def without_internals(report: Report, public_sources: Collection[str]) -> Report:
    """`public_sources` are the names of feeds and services. Any other source may have been a file."""
    return replace(report, panels=[_panel(panel, public_sources) for panel in report.panels])


def _panel(panel: Panel, public_sources: Collection[str]) -> Panel:
    match panel.key, panel.main, panel.aside:
        case "summary", _, _:
            return replace(panel, note=_filters(panel.note))
        case "volume" | "voice", _, _:
            note = panel.note
            for pattern, kept in _LEFT_OUT:
                note = pattern.sub(kept, note)
            return replace(panel, note=note)
        case "peaks", _, [Items() as peaks, *rest]:
            return replace(panel, aside=[replace(peaks, items=list(map(_peak, peaks.items))), *rest])
        case "method", [ReportTable() as table], _:
            rows = [[name, Cell(_entry(name.text, cell.text, public_sources))] for name, cell in table.rows]
            return replace(panel, main=[replace(table, rows=rows)])
    return panel


def _peak(item: Item) -> Item:
    parts = _PEAK.fullmatch(item.text)
    text = "".join(parts.groups("")) if parts else item.text
    byline = "Collection changed at this time." if item.byline.startswith(_COLLECTION_CHANGED) else ""
    return replace(item, text=text, byline=byline)


def _entry(name: str, text: str, public_sources: Collection[str]) -> str:
    if name == "Narrowed to":
        return _filters(text)
    if name == "Sources":
        return _sources(text, public_sources)
    if name == "Changes":
        return " ".join(
            f"{day}: {'The query was edited' if is_edit else 'Collection changed'}."
            for day, is_edit in _CHANGE.findall(text)
        )
    return text


def _filters(text: str) -> str:
    return _SOURCE_FILTER.sub("Chosen sources.", text)


def _sources(text: str, public_sources: Collection[str]) -> str:
    entries = re.findall(r"(?:^|, | and )(.+?) (\([\d,]+\))(?=, | and |\.$)", text)
    public = {clipped(name, 40) for name in public_sources}
    named = [f"{name} {count}" for name, count in entries if name in public]
    if len(named) == len(entries):
        return text
    return f"{listed([*named, 'imported data'])}." if named else "Imported data."
