"""Hands each unpacked file to the reader for its kind."""

import re
from collections.abc import Iterator

from charset_normalizer import from_bytes

from socialminer.errors import UserError
from socialminer.sources.files.delimited import delimited_grid
from socialminer.sources.files.grid import Grid
from socialminer.sources.files.json_rows import json_rows
from socialminer.sources.files.limits import Empty, NoArticles
from socialminer.sources.files.options import ReadOptions
from socialminer.sources.files.unpack import Member
from socialminer.sources.files.wordpress import wordpress_rows
from socialminer.sources.files.workbook import sheet_grids

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*["}]|\s*\[\s*\]\s*$')
_DOCUMENT = re.compile(r"\s*(?:%PDF|\{\\rtf|<[?!]|<html)", re.IGNORECASE)
_NO_TABLE = "is not a table: save it as CSV, XLSX or JSON Lines."


def grids(member: Member, options: ReadOptions) -> Iterator[Grid]:
    if member.is_workbook:
        yield from sheet_grids(member, options)
        return
    text, encoding = _decode(member, options.encoding)
    if not text.strip(",; \t\r\n"):
        raise Empty(member.name)
    if _JSON.match(text):
        yield Grid(member.name, json_rows(text, member.name), encoding)
    elif not _DOCUMENT.match(text):
        yield delimited_grid(member.name, text, encoding, options)
    elif "wordpress.org/export/" in text[:10_000]:
        yield Grid(member.name, wordpress_rows(text, member.name), encoding)
    else:
        raise NoArticles(f"{member.name} {_NO_TABLE}")


def _decode(member: Member, encoding: str) -> tuple[str, str]:
    if encoding:
        try:
            return member.data.decode(encoding).lstrip("\ufeff"), encoding
        except UnicodeError:
            raise UserError(f"{member.name} is not written in {encoding}: choose another encoding.") from None
    # Posts full of emoji and symbols pass the default threshold for garbled text.
    found = from_bytes(member.data, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False).best()
    if found is None:
        raise NoArticles(f"{member.name} {_NO_TABLE} If it is one, name its encoding (--encoding).")
    return str(found).lstrip("\ufeff"), found.encoding.replace("_", "-")
