"""Hands each unpacked file to the reader for its kind."""

import io
import re
from collections.abc import Iterator

from charset_normalizer import from_bytes

from socialminer.errors import UserError
from socialminer.sources.files import limits
from socialminer.sources.files.delimited import delimited_grid
from socialminer.sources.files.grid import Grid
from socialminer.sources.files.json_rows import json_rows
from socialminer.sources.files.options import ReadOptions
from socialminer.sources.files.unpack import Member
from socialminer.sources.files.wordpress import wordpress_rows
from socialminer.sources.files.workbook import sheet_grids

# In order of preference: bytes that are valid UTF-8 are hardly ever anything else, however odd the text looks.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "utf_16_le", "utf_16_be"]
_JUDGED_BYTES = 16 * limits.MEGABYTE
_OPENING_CHARACTERS = 200_000
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*["}]|\s*\[\s*\]\s*$')
_DOCUMENT = re.compile(r"\s*(?:%PDF|\{\\rtf|<[?!]|<html)", re.IGNORECASE)
_NO_TABLE = "is not a table: save it as CSV, XLSX or JSON Lines."


def grids(member: Member, options: ReadOptions) -> Iterator[Grid]:
    if member.is_workbook:
        yield from sheet_grids(member, options)
        return
    encoding = options.encoding or _encoding_of(member)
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


def _encoding_of(member: Member) -> str:
    data = member.data
    # Two ASCII bytes at an even position split no character in any of the encodings.
    end = next((at for at in range(_JUDGED_BYTES, len(data), 2) if data[at : at + 2].isascii()), len(data))
    # Posts full of emoji and symbols pass the default threshold for garbled text.
    fitting = from_bytes(data[:end], cp_isolation=_ENCODINGS, threshold=2, preemptive_behaviour=False)
    if not fitting:
        raise limits.NoArticles(f"{member.name} {_NO_TABLE} If it is one, name its encoding (--encoding).")
    return min((match.encoding for match in fitting), key=_ENCODINGS.index).replace("_", "-")


def _lines(member: Member, encoding: str) -> Iterator[str]:
    """The opening lines as one piece, then each further line. Decoded whole, a file can take four times its size."""
    try:
        with io.TextIOWrapper(io.BytesIO(member.data), encoding, newline="") as text:
            yield "".join(text.readlines(_OPENING_CHARACTERS)).lstrip("\ufeff")
            yield from text
    except UnicodeError:
        raise UserError(f"{member.name} is not written in {encoding}: choose another encoding (--encoding).") from None
