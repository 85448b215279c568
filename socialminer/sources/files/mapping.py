"""Turns a table's values into records, and says what was assumed or left unread.

A command's option stands in brackets, which pages leave out.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date, datetime
from functools import lru_cache, partial
from typing import Any

from socialminer.mining.text.titles import tidy_title
from socialminer.sources.dates import as_written, parse_date, time_zone
from socialminer.sources.files import cells, scales
from socialminer.sources.files.conventions import Conventions
from socialminer.sources.files.csv_writing import unquoted_formula
from socialminer.sources.files.options import FIELDS
from socialminer.sources.files.scales import Scale
from socialminer.sources.files.table import FileTable
from socialminer.sources.files.vendors.format import LINK_LIST
from socialminer.sources.locales import country_name, language_code
from socialminer.sources.markup import storable, text_and_links
from socialminer.sources.records import Citation, DateOrigin, ListedOutlet, Record, Remark, Row, Skipped
from socialminer.sources.urls import unwrap, usable_url
from socialminer.wording import counted, listed

_RECORD_FIELDS = {"id": "local_id"}
_WATCHED = ("published", "rating", "sentiment")  # Fields whose unreadable values are reported.
_name = lru_cache(maxsize=4096)(cells.line)

UNDATED = "No row has a date"

_SHOWN = 4
_SHOWN_CHARACTERS = 40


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


def remarks_on(
    table: FileTable, conventions: Conventions, unread: Mapping[str, Counter[str]], *, is_undated: bool
) -> Iterator[str]:
    """`unread` has, for each field, the values that meant nothing."""
    layout, encoding = table.layout, table.encoding
    if encoding and encoding.is_damaged:
        yield "A few bytes are not UTF-8 like the rest, and are shown as “\ufffd”."
    elif encoding and not encoding.is_unicode:
        yield f"The file is not Unicode, and is read as {encoding.label} (--encoding NAME changes that)."
    if guesses := layout.guesses:
        read = [f"{FIELDS[field].partition(',')[0].lower()} from {_in_full(names)}" for field, names in guesses.items()]
        yield f"Columns read: {'; '.join(read)} (--column FIELD=NAME changes that)."
        if withheld := layout.guess.withheld:
            yield f"Left out as contact details or your team’s own remarks: {_in_full(withheld)}."
    if conventions.placeholders:
        yield f"A title that many different texts share is left out: {quoted(sorted(conventions.placeholders))}."
    if conventions.spaced_titles:
        yield "The titles have spaces round their punctuation, as GDELT’s do. These are taken out."
    if is_undated:
        yield _why_undated(table, unread["published"])
    elif conventions.days_only:
        yield "Every time is midnight, so the dates are read as days."
    elif conventions.assumes_zone:
        yield f"Times that state no zone are read in the zone {conventions.zone} (--file-zone ZONE changes that)."
    scale = conventions.scale
    if "rating" in layout.columns and not (scale and scale.is_plain):
        yield _how_rated(_in_full(layout.columns["rating"]), scale)
    explained = {"published": is_undated, "rating": not scale}
    for field, what in (("published", "date"), ("rating", "rating"), ("sentiment", "sentiment")):
        if (values := unread[field]) and not explained.get(field):
            examples = quoted(value for value, _ in values.most_common(_SHOWN))
            yield f"The {what} of {counted(values.total(), 'row')} is not understood, and is left empty: {examples}."


def quoted(names: Iterable[str]) -> str:
    shown = [f"“{name if len(name) <= _SHOWN_CHARACTERS else name[:_SHOWN_CHARACTERS] + '…'}”" for name in names]
    return listed(shown if len(shown) <= _SHOWN + 1 else [*shown[:_SHOWN], f"{len(shown) - _SHOWN} more"])


def _in_full(names: Iterable[str]) -> str:
    return listed([f"“{name}”" for name in names])


def _how_rated(column: str, scale: Scale | None) -> str:
    if not scale:
        return (
            f"The ratings in {column} are left empty and set no tone, because their scale or its direction cannot be "
            "told. To use them, state both ends in the column’s name, as in “Rating (1 = worst, 5 = best)”."
        )
    if scale.is_recommendation:
        return (
            f"The ratings in {column} are read as a recommendation score from 0 to 10: up to 6 is negative, "
            "7 and 8 are neutral, and 9 and 10 are positive."
        )
    turned = "" if (scale.worst, scale.best) == (1, 5) else ", and turned into 1 to 5 stars"
    return f"The ratings in {column} are read from {scale.worst:g} (worst) to {scale.best:g} (best){turned}."


def _why_undated(table: FileTable, unread: Counter[str]) -> str:
    layout = table.layout
    faults = dict(layout.guess.date.refused)
    for name in layout.columns.get("published", ()):
        faults[name] = f"holds {quoted(list(unread)[:1])}, which is no full date" if unread else "is empty"
    tried = "; ".join(f"{quoted([name])} {fault}" for name, fault in list(faults.items())[: _SHOWN + 1])
    names = ", ".join(quoted([name]) for name in layout.names[:12]) + (" and others" if len(layout.names) > 12 else "")
    cause = tried or f"no dates were found in the columns {names}"
    return f"{UNDATED} in {table.name}, so none is in a topic or trend: {cause} (--column published=NAME)."
