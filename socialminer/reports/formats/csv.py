"""One row for each article, as Explore exports them."""

from collections.abc import Iterator
from typing import IO, Any

from socialminer.reports.contents import Contents
from socialminer.sources.files.csv_writing import csv_lines


def write(contents: Contents, out: IO[bytes]) -> None:
    out.writelines(line.encode() for line in csv_lines(contents.columns, cells(contents)))


def cells(contents: Contents) -> Iterator[list[Any]]:
    return ([row[name] for name in contents.columns] for row in contents.rows("table"))
