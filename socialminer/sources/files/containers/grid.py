"""The one shape that every kind of file is brought into: numbered rows of text cells."""

from collections.abc import Iterator
from dataclasses import dataclass

from socialminer.sources.files.containers.encoding import Encoding
from socialminer.sources.records import Skipped

Cells = list[str]
GridRow = tuple[int, Cells] | Skipped


@dataclass(frozen=True, slots=True)
class Grid:
    name: str
    rows: Iterator[GridRow]
    encoding: Encoding | None = None
    delimiter: str = ""
    sheets: tuple[str, ...] = ()  # All sheets of its workbook.
