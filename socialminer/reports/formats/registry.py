"""The formats. A format's module has `write(contents, out)`, and is loaded only when it is used."""

from dataclasses import dataclass
from importlib import import_module
from io import BytesIO
from typing import IO, TYPE_CHECKING

from socialminer.errors import UserError

if TYPE_CHECKING:
    from socialminer.reports.contents import Contents

_SLIDES = "application/vnd.openxmlformats-officedocument.presentationml.presentation"
_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@dataclass(frozen=True)
class ReportFormat:
    name: str  # Also its file extension.
    label: str
    summary: str
    module: str
    content_type: str
    binary: bool = False
    heavy: bool = False  # A page has a job write it, however few the articles.
    rows_only: bool = False  # It has none of the sections.

    def write(self, contents: "Contents", out: IO[bytes]) -> None:
        module = import_module(f"socialminer.reports.formats.{self.module}")
        with contents.held_still(rows_only=self.rows_only):
            module.write(contents, out)

    def as_bytes(self, contents: "Contents") -> bytes:
        self.write(contents, out := BytesIO())
        return out.getvalue()


FORMATS = {
    one.name: one
    for one in (
        ReportFormat(
            "pptx", "PowerPoint", "Slides with editable charts", "slides.deck", _SLIDES, binary=True, heavy=True
        ),
        ReportFormat("pdf", "PDF", "Typeset pages", "pdf", "application/pdf", binary=True, heavy=True),
        ReportFormat("html", "HTML", "One file for any browser", "html", "text/html; charset=utf-8"),
        ReportFormat("xlsx", "Excel", "Figures and rows, with your notes", "xlsx", _WORKBOOK, binary=True, heavy=True),
        ReportFormat(
            "csv", "CSV", "A row per article, with your notes", "csv", "text/csv; charset=utf-8", rows_only=True
        ),
        ReportFormat("json", "JSON", "Articles, topics, stories and peaks", "json", "application/json"),
        ReportFormat(
            "graphml", "GraphML", "Links and replies, for Gephi", "graphml", "application/graphml+xml", rows_only=True
        ),
    )
}


def format_named(name: str) -> ReportFormat:
    if name not in FORMATS:
        raise UserError(f"There is no format “{name[:20]}”; there are {', '.join(FORMATS)}.")
    return FORMATS[name]
