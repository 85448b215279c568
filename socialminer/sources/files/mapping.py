"""Turns a table's values into records."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any

from socialminer.sources.dates import DateOrder, parse_date, time_zone
from socialminer.sources.files import cells
from socialminer.sources.files.csv_writing import unquoted_formula
from socialminer.sources.files.options import ReadOptions
from socialminer.sources.files.plain import LINK_LIST
from socialminer.sources.files.table import Table
from socialminer.sources.locales import country_name, language_code
from socialminer.sources.markup import text_and_links
from socialminer.sources.records import Citation, DateOrigin, ListedOutlet, Record, Row, Skipped
from socialminer.sources.urls import unwrap, usable_url

_RECORD_FIELDS = {"id": "local_id"}
_name = lru_cache(maxsize=4096)(cells.line)


def _address(cell: str) -> str:
    return usable_url(unwrap(cell))


_READERS: dict[str, Callable[[str], Any]] = {
    "title": cells.line,
    "text": unquoted_formula,
    "url": _address,
    "outlet_url": _address,
    "site": _name,
    "author": _name,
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
    "sentiment": cells.sentiment,
    "skip": str,
}


def table_rows(table: Table, options: ReadOptions, order: DateOrder | None) -> Iterator[Row]:
    format = table.layout.format
    zone = time_zone(options.zone or format.zone or options.local_zone or "UTC")
    readers = _READERS | {"published": partial(parse_date, zone=zone, order=order)}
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
        reason = fields.pop("skip", "")
        yield (not reason and build(fields)) or Skipped(number, reason or table.lack, ", ".join(values))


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
