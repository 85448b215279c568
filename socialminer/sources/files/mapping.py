"""Turns a table's values into records."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from datetime import date, datetime
from functools import lru_cache, partial
from typing import Any

from socialminer.mining.text.titles import tidy_title
from socialminer.sources.dates import as_written, parse_date, time_zone
from socialminer.sources.files import cells, scales
from socialminer.sources.files.conventions import Conventions
from socialminer.sources.files.csv_writing import unquoted_formula
from socialminer.sources.files.plain import LINK_LIST
from socialminer.sources.files.remarks import remarks_on
from socialminer.sources.files.table import FileTable
from socialminer.sources.locales import country_name, language_code
from socialminer.sources.markup import storable, text_and_links
from socialminer.sources.records import Citation, DateOrigin, ListedOutlet, Record, Remark, Row, Skipped
from socialminer.sources.urls import unwrap, usable_url

_RECORD_FIELDS = {"id": "local_id"}
_WATCHED = ("published", "rating", "sentiment")  # Fields whose unreadable values are reported.
_name = lru_cache(maxsize=4096)(cells.line)


def _address(cell: str) -> str:
    return usable_url(unwrap(cell))


_READERS: dict[str, Callable[[str], Any]] = {
    "text": unquoted_formula,
    "url": _address,
    "outlet_url": _address,
    "site": _name,
    "author": _name,
    "brand": _name,
    "engagement": cells.engagement,
    "links": cells.links,
    "id": cells.identifier,
    "vendor_id": cells.identifier,
    "thread": cells.identifier,
    "parent": cells.identifier,
    "source": cells.identifier,
    "target": cells.identifier,
    "channel": cells.channel,
    "language": language_code,
    "country": lambda cell: country_name(_name(cell)),
    "skip": str,
}


def table_rows(table: FileTable, conventions: Conventions) -> Iterator[Row]:
    """One result for each of the table's rows, and then the remarks on them."""
    format, readers = table.layout.format, _READERS | _readers_by(conventions)
    watched = [(field, table.fields.index(field)) for field in _WATCHED if field in table.fields]
    unread: dict[str, Counter[str]] = defaultdict(Counter)
    is_dated = False
    plan = [(_RECORD_FIELDS.get(field, field), readers[field]) for field in table.fields]
    build: Callable[[dict[str, Any]], Row | None] = partial(_record, origin=format.date_origin)
    if format is LINK_LIST or table.layout.lists_outlets:
        build = _citation if format is LINK_LIST else _outlet
    for row in table.rows:
        if isinstance(row, Skipped):
            yield row
            continue
        number, values = row
        fields: dict[str, Any] = {
            field: read(value)
            for (field, read), value in zip(plan, values, strict=True)
            if value and value not in cells.BLANKS
        }
        for field, position in watched:
            if not fields.get(field, True) and (field, values[position]) != ("rating", "0"):
                unread[field][values[position]] += 1
        is_dated = is_dated or bool(fields.get("published"))
        reason = fields.pop("skip", "")
        yield (not reason and build(fields)) or Skipped(number, reason or table.lack, ", ".join(values))
    is_undated = not (is_dated or format is LINK_LIST or table.layout.lists_outlets)
    yield from (Remark(storable(text)) for text in remarks_on(table, conventions, unread, is_undated=is_undated))


def _readers_by(conventions: Conventions) -> dict[str, Callable[[str], Any]]:
    def day(cell: str) -> date | None:
        when = as_written(cell, conventions.order)
        return when.date() if isinstance(when, datetime) else when

    def title(cell: str) -> str:
        if cell in conventions.placeholders:
            return ""
        return tidy_title(cells.line(cell)) if conventions.spaced_titles else cells.line(cell)

    moment = partial(parse_date, zone=time_zone(conventions.zone), order=conventions.order)
    return {
        "title": title,
        "published": day if conventions.days_only else moment,
        "rating": lru_cache(maxsize=256)(partial(scales.rating, scale=conventions.scale)),
        "sentiment": lru_cache(maxsize=256)(partial(scales.sentiment, signed=conventions.signed_sentiment)),
    }


def _citation(fields: dict[str, Any]) -> Citation | None:
    return Citation(**fields) if fields.get("source") and fields.get("target") else None


def _outlet(fields: dict[str, Any]) -> ListedOutlet | None:
    return (
        ListedOutlet(fields["url"], fields.get("site", ""), fields.get("local_id", "")) if fields.get("url") else None
    )


def _record(fields: dict[str, Any], origin: DateOrigin) -> Record | None:
    if "text" in fields:
        text, links = text_and_links(fields["text"].replace("\r\n", "\n"), fields.get("url", ""))
        fields["text"] = "" if text in cells.GONE else text
        if links:
            fields["links"] = tuple(dict.fromkeys((*fields.get("links", ()), *links)))
    record = Record(date_origin=origin, **fields)
    return record if record.title or record.text or record.thread or record.vendor_id else None
