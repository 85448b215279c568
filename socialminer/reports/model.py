"""A report as plain values. Every figure and sentence is settled here, so a format only has to lay them out.

A `link` is the query string of the Selection that lists what a number counts. Only pages behind the login use it.
A `color` is a key of `Style.colors`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any, Literal, TypeVar

T = TypeVar("T")

_NOT_TEXT = {"kind", "key", "color", "link", "url", "author", "authors", "start", "end", "starts", "unit"}


@dataclass(frozen=True)
class Figure:
    label: str
    text: str
    value: int | float | None = None
    note: str = ""
    link: str | None = None


@dataclass(frozen=True)
class Figures:
    figures: list[Figure]
    title: str = ""
    kind: Literal["figures"] = "figures"


@dataclass(frozen=True)
class Sentences:
    sentences: list[str]
    title: str = ""
    kind: Literal["sentences"] = "sentences"


@dataclass(frozen=True)
class Terms:
    title: str
    words: list[str]
    kind: Literal["terms"] = "terms"


@dataclass(frozen=True)
class Series:
    name: str
    values: list[Any]  # Counts, or on a line any numbers. None is a blank, which is not a zero.
    color: str = "1"
    line: bool = False


@dataclass(frozen=True)
class Flag:
    """A number above a column."""

    position: int
    label: str


@dataclass(frozen=True)
class TimeChart:
    """Stacked columns, and lines, over days, weeks or months."""

    title: str
    unit: str
    starts: list[str]  # ISO dates.
    labels: list[str]
    series: list[Series]
    marks: list[Flag] = field(default_factory=list)
    kind: Literal["timeline"] = "timeline"

    @property
    def legend(self) -> list[Series]:
        shaded = [Series("No data", [], "blank")] if None in self.totals else []
        return [*self.series, *shaded] if len(self.series) > 1 or shaded else []

    @property
    def totals(self) -> list[int | None]:
        columns = zip(*(one.values for one in self.series if not one.line), strict=True)
        return [None if set(column) == {None} else sum(filter(None, column)) for column in columns]


@dataclass(frozen=True)
class Bar:
    label: str
    count: int | None
    text: str  # The count as it is shown: "1,204 (31%)".
    color: str = "1"
    link: str | None = None


@dataclass(frozen=True)
class Bars:
    title: str
    bars: list[Bar]
    measure: str = "Mentions"
    kind: Literal["bars"] = "bars"

    @property
    def longest(self) -> int:
        return max((bar.count or 0 for bar in self.bars), default=0) or 1


@dataclass(frozen=True)
class ReportColumn:
    name: str
    width: float  # Relative to the others.
    numeric: bool = False


@dataclass(frozen=True)
class Cell:
    text: str
    value: int | float | None = None
    link: str | None = None
    authors: list[str] = field(default_factory=list)  # The keys of the people that it names, by which they are erased.


@dataclass(frozen=True)
class ReportTable:
    columns: list[ReportColumn]
    rows: list[list[Cell]]
    title: str = ""
    kind: Literal["table"] = "table"

    @property
    def has_header(self) -> bool:
        return any(column.name for column in self.columns)


@dataclass(frozen=True)
class Item:
    """An article, a quotation or an event."""

    title: str
    text: str = ""
    byline: str = ""
    url: str = ""
    badge: str = ""
    link: str | None = None
    author: str = ""  # The author's key, by which a person is erased.


@dataclass(frozen=True)
class Items:
    title: str
    items: list[Item]
    quoted: bool = False
    kind: Literal["items"] = "items"


Block = Figures | Sentences | Terms | TimeChart | Bars | ReportTable | Items


@dataclass(frozen=True)
class Panel:
    """One slide, or one unbroken part of a page."""

    key: str  # Findings are kept by it.
    section: str
    headline: str
    main: list[Block]
    aside: list[Block] = field(default_factory=list)
    main_share: float = 0.64  # Of the width, where there is an aside.
    note: str = ""
    findings: list[str] = field(default_factory=list)

    def blocks(self) -> Iterator[Block]:
        yield from self.main
        yield from self.aside


@dataclass(frozen=True)
class Report:
    title: str
    subject: str
    period: str  # In words.
    start: str | None  # ISO dates.
    end: str | None
    count: int
    panels: list[Panel]
    invented: bool = False

    @property
    def subtitle(self) -> str:
        subject = "" if self.subject.casefold() in self.title.casefold() else self.subject
        return " · ".join(filter(None, [subject, self.period, "Invented example data" if self.invented else ""]))


def map_text(value: T, change: Callable[[str], str]) -> T:
    """A copy of a report, or of any part, with all that a reader sees passed through `change`."""
    changed: Any = value
    if isinstance(value, str):
        changed = change(value)
    elif isinstance(value, list):
        changed = [map_text(one, change) for one in value]
    elif is_dataclass(value) and not isinstance(value, type):
        names = (one.name for one in fields(value) if one.name not in _NOT_TEXT)
        changed = replace(value, **{name: map_text(getattr(value, name), change) for name in names})
    return changed
