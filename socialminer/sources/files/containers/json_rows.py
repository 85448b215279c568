"""JSON and JSON Lines as a table whose column names are dotted paths, such as `source.name`."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

from socialminer.errors import UserError
from socialminer.sources.files import limits
from socialminer.sources.files.columns.guess import RULES, Rule
from socialminer.sources.files.columns.names import read_name
from socialminer.sources.files.containers.grid import GridRow
from socialminer.sources.records import Skipped

_LIST_KEYS = ("articles", "data", "items", "results", "posts", "stories", "mentions", "records", "rows", "hits")
_OWN_CONTENT = {"title", "text", "body", "url"}
_REVIEWS = Rule({"review": 1})
_MAX_DEPTH = 4
_START = re.compile(r"[^\s\ufeff,]")
_OBJECT_LINES = re.compile(r"\{[^\r\n]*\}\r?\n\{")  # JSON Lines, which need not be held whole.
_LINE = re.compile(r"[^\r\n]*")
# Numbers stay text: a 19-digit id does not survive a float.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)


def json_rows(read: Callable[[], Iterator[str]], name: str) -> Iterator[GridRow]:
    """Each call of `read` yields the text from its start, in pieces of whole lines."""
    # Parsed twice, as any object may bring a new key and keeping them all would take many times the file's size.
    header: dict[str, Any] = {}
    for item in _objects(read(), name):
        if not isinstance(item, Skipped):
            header |= item[1]
        if len(header) > limits.MAX_COLUMNS:
            raise UserError(f"{name} has more than {limits.MAX_COLUMNS:,} different keys.")
    if not header:
        raise limits.Empty(name)
    yield 0, list(header)
    for item in _objects(read(), name):
        yield item if isinstance(item, Skipped) else (item[0], [_text(item[1].get(key)) for key in header])


def _objects(pieces: Iterator[str], name: str) -> Iterator[tuple[int, dict[str, Any]] | Skipped]:
    number = damaged = 0
    opening = next(pieces)
    by_line = bool(_OBJECT_LINES.match(opening))
    for text in chain([opening], pieces) if by_line else [opening + "".join(pieces)]:
        position = 0
        while start := _START.search(text, position):
            try:
                document, position = _DECODER.raw_decode(text, start.start())
            except (ValueError, RecursionError) as error:
                line = _LINE.findall(text, start.start(), start.start() + limits.MAX_CELL_CHARACTERS)[0]
                number, position, damaged = number + 1, start.start() + len(line), damaged + 1
                # Only in JSON Lines can the next line be trusted to start afresh.
                if damaged > limits.MAX_DAMAGED_ROWS or (number == 1 and not _next_is_object(text, line, position)):
                    where = (
                        f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) and not by_line else ""
                    )
                    raise UserError(f"{name} is not valid JSON{where}: it may be cut off.") from None
                yield Skipped(number, "The line is not valid JSON.", line)
                continue
            is_alone = not (by_line or number or _START.search(text, position))
            for item in chain.from_iterable(map(_reviews, _items(document, is_alone=is_alone))):
                number += 1
                is_object = isinstance(item, dict)
                yield (number, _flatten(item)) if is_object else Skipped(number, "No JSON object.", str(item))


def _next_is_object(text: str, line: str, position: int) -> bool:
    return line.startswith("{") and text[position : position + 3].lstrip("\r\n").startswith("{")


def _items(document: Any, *, is_alone: bool = False) -> list[Any]:
    """The articles in one JSON value: a list of them, a page that wraps such a list, or a single one."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    if "includes" in document and "data" in document:
        return _with_authors(_items(document["data"]), document["includes"])
    if _OWN_CONTENT.isdisjoint(document):
        for key in _LIST_KEYS:
            if isinstance(items := document.get(key), list) and all(isinstance(item, dict) for item in items):
                return items
    is_page = is_alone and "title" not in document and not _has_text(document)
    return max(_lists_in(document), key=len, default=[document]) if is_page else [document]


def _lists_in(page: dict[str, Any], depth: int = 1) -> Iterator[list[Any]]:
    for value in page.values():
        if _is_table(value):
            yield value
        elif isinstance(value, dict) and depth < _MAX_DEPTH:
            yield from _lists_in(value, depth + 1)


def _reviews(item: Any) -> list[Any]:
    """A product or a place that holds a list of reviews stands for those."""
    for key, value in item.items() if isinstance(item, dict) else ():
        if isinstance(value, list) and _REVIEWS.score(read_name(key)) and not _has_text(item):
            return value if not value or _is_table(value) else [item]
    return [item]


def _has_text(item: dict[str, Any]) -> bool:
    """A description is none: products and lists have one too."""
    names = (read_name(key) for key, value in item.items() if isinstance(value, str))
    return any(RULES["text"].score(name) and not name.has("description", "summary") for name in names)


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def _with_authors(posts: list[Any], includes: Any) -> list[Any]:
    """A page of the X API lists its authors apart from its posts."""
    try:
        authors = {user["id"]: user for user in includes["users"]}
        return [{"author": authors.get(post.get("author_id")), **post} for post in posts]
    except (KeyError, TypeError, AttributeError):
        return posts


def _flatten(item: dict[str, Any], prefix: str = "", depth: int = 1) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in item.items():
        if isinstance(value, dict):
            if depth < _MAX_DEPTH and key != "media_metadata":  # Reddit keys that one by image id.
                flat |= _flatten(value, f"{prefix}{key}.", depth + 1)
        elif value is not None:
            flat[prefix + key] = value
    return flat


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return ", ".join(value) if all(isinstance(item, str) for item in value) else json.dumps(value)
    return "" if value is None else str(value)
