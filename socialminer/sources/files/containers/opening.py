"""Hands each unpacked file to the reader for its kind."""

import io
import re
from collections.abc import Iterator

from socialminer.errors import UserError
from socialminer.sources.files import limits
from socialminer.sources.files.containers.delimited import delimited_grid
from socialminer.sources.files.containers.encoding import Encoding, encoding_of
from socialminer.sources.files.containers.grid import Grid
from socialminer.sources.files.containers.json_rows import json_rows
from socialminer.sources.files.containers.unpack import Member
from socialminer.sources.files.containers.wordpress import wordpress_rows
from socialminer.sources.files.containers.workbook import sheet_grids
from socialminer.sources.files.options import ReadOptions

_OPENING_CHARACTERS = 200_000
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*["}]|\s*\[\s*\]\s*$')
_DOCUMENT = re.compile(r"\s*(?:%PDF|\{\\rtf|<[?!]|<html)", re.IGNORECASE)
_NO_TABLE = "is not a table: save it as CSV, XLSX or JSON Lines."


def grids(member: Member, options: ReadOptions) -> Iterator[Grid]:
    if member.is_workbook:
        yield from sheet_grids(member, options)
        return
    encoding = encoding_of(member.data, options.encoding)
    if encoding is None:
        raise limits.NoArticles(f"{member.name} {_NO_TABLE} If it is one, name its encoding (--encoding).")
    lines = _lines(member, encoding)
    opening = next(lines)
    if not opening.strip(",; \t\r\n"):
        raise limits.Empty(member.name)
    if _JSON.match(opening):
        yield Grid(member.name, json_rows(lambda: _lines(member, encoding), member.name), encoding)
    elif not _DOCUMENT.match(opening):
        if max(member.data.count(b"\n"), member.data.count(b"\r")) > limits.MAX_LINES:
            raise UserError(f"{member.name} has more than {limits.MAX_LINES:,} lines: split it.")
        yield delimited_grid(member.name, opening, lines, encoding, options)
    elif "wordpress.org/export/" in opening[:10_000]:
        yield Grid(member.name, wordpress_rows(opening + "".join(lines), member.name), encoding)
    else:
        raise limits.NoArticles(f"{member.name} {_NO_TABLE}")


def _lines(member: Member, encoding: Encoding) -> Iterator[str]:
    """The opening lines as one piece, then each further line. Decoded whole, a file can take four times its size."""
    errors = "replace" if encoding.is_damaged else "strict"
    try:
        with io.TextIOWrapper(io.BytesIO(member.data), encoding.name, errors, newline="") as text:
            yield "".join(text.readlines(_OPENING_CHARACTERS)).lstrip("\ufeff")
            yield from text
    except UnicodeError:
        advice = "choose another encoding (--encoding)"
        raise UserError(f"{member.name} is not written in {encoding.name}: {advice}.") from None
