"""Who answers whom in a table. Its `thread` may be an opener's id, or a label such as a forum's number or subject."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from socialminer.sources.dates import DateOrder, parse_date
from socialminer.sources.files.cells import given_id
from socialminer.sources.files.plain import PLAIN
from socialminer.sources.files.table import FileTable
from socialminer.sources.urls import is_url

Amendments = dict[int, dict[str, Any]]  # By position in the table, the fields of its Record to replace.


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
