"""What only a whole table shows: who answers whom, and which rows stand at another's address."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from socialminer.sources.dates import DateOrder, parse_date
from socialminer.sources.files.cells import given_id
from socialminer.sources.files.table import FileTable
from socialminer.sources.files.vendors.format import PLAIN
from socialminer.sources.urls import canonical_url, is_url

Amendments = dict[int, dict[str, Any]]  # By position in the table, the fields of its Record to replace.

_LEAST_UNSIGNED = 3  # Two unsigned texts at one address may be one article before and after an update.
_TELLING_ID = 6  # An id this long is not in an address by chance.


def name_openers(table: FileTable, order: DateOrder | None, tables: Sequence[FileTable]) -> Amendments:
    """If the threads are labels, the earliest row of each that answers no other becomes its opener."""
    if table.layout.format is not PLAIN or "thread" not in table.fields or not _holds_labels(table, tables):
        return {}
    threads = defaultdict(list)
    for position, (label, own, parent, published) in table.picked("thread", "id", "parent", "published"):
        if label := given_id(label):
            when = parse_date(published, order=order)
            own, parent = given_id(own), given_id(parent)
            threads[label].append((parent not in ("", "0", own), not when, str(when), position, own))
    amended: Amendments = {}
    for label, rows in threads.items():
        is_reply, *_, first, own = min(rows)
        opener = "" if is_reply else own or f"thread {label}"
        amended |= {position: {"thread": opener} for *_, position, _ in rows}
        if opener:
            amended[first] = {"local_id": opener, "thread": "", "parent": ""}
    return amended


def local_replies(table: FileTable, amended: Amendments) -> dict[int, set[str]]:
    """For a table with addresses: by position, the ids within the file that a row answers."""
    if "url" not in table.fields or not {"thread", "parent"}.intersection(table.fields):
        return {}
    replies = {}
    for position, cells in table.picked("id", "thread", "parent", "vendor_id"):
        if not (cells[1] or cells[2] or position in amended):
            continue
        row = dict(zip(("local_id", "thread", "parent", "vendor_id"), map(given_id, cells), strict=True))
        row |= amended.get(position, {})
        names = {row["thread"], row["parent"]} - {"", row["local_id"]}
        if local := {name for name in names if not (is_url(name) or (row["vendor_id"] and ":" in name))}:
            replies[position] = local
    return replies


def _holds_labels(table: FileTable, tables: Sequence[FileTable]) -> bool:
    """Where posts and threads are both numbered from 1, a few posts bear their thread's number by chance."""
    named = {given_id(label) for _, label in table.column("thread")} - {""}
    if any(map(is_url, named)):
        return False
    opening = elsewhere = 0
    for _, (own, thread) in (row for other in tables for row in other.picked("id", "thread")):
        if (own := given_id(own)) in named:
            is_opener = given_id(thread) in ("", own)
            opening, elsewhere = opening + is_opener, elsewhere + (not is_opener)
    return not opening or elsewhere > opening


def rows_at_shared_urls(tables: Sequence[FileTable], replies: Sequence[dict[int, set[str]]]) -> list[set[int]]:
    """The positions of such rows in each table. `replies` has, by position, the ids that each reply answers."""
    found = [set(_crowded(table, answering)) for table, answering in zip(tables, replies, strict=True)]
    if not any(replies):
        return found
    addressed: set[str] = set()
    first_holder: dict[str, str | int] = {}
    shared: set[str] = set()
    suspects = []
    for number, table in enumerate(tables):
        for position, (own, url) in table.picked("id", "url"):
            if not url:
                continue
            own, address = given_id(own), canonical_url(url)
            addressed.add(own)
            if first_holder.setdefault(address, own or position) != (own or position):
                shared.add(address)
            if position in replies[number] and "#" not in address and not (len(own) >= _TELLING_ID and own in address):
                suspects.append((number, position, address))
    for number, position, address in suspects:
        # Without the row that it answers, a lone address may well be that row's.
        if address in shared or addressed.isdisjoint(replies[number][position]):
            found[number].add(position)
    return found


def _crowded(table: FileTable, replies: dict[int, set[str]]) -> Iterator[int]:
    """Rows at an address where several people wrote different things."""
    repeated = {url for url, count in Counter(url for _, url in table.column("url")).items() if url and count > 1}
    if not repeated or "text" not in table.fields:
        return
    pages = defaultdict(list)
    for position, (url, *said) in table.picked("url", "author", "title", "text"):
        if url in repeated and position not in replies:
            pages[url].append((position, *said))
    for rows in pages.values():
        positions, *columns = zip(*rows, strict=True)
        authors, titles, texts = (len({value.casefold() for value in column if value}) for column in columns)
        if (authors > 1 and texts > 1) or (not authors and texts >= _LEAST_UNSIGNED and titles != 1):
            yield from positions
