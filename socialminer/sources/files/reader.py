"""Reads a file of articles, whatever its format."""

import shlex
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from socialminer.errors import UserError
from socialminer.sources.dates import DateOrder
from socialminer.sources.files import limits
from socialminer.sources.files.containers.opening import grids
from socialminer.sources.files.containers.unpack import members
from socialminer.sources.files.conventions import Conventions, conventions_of, date_order
from socialminer.sources.files.mapping import quoted, table_rows
from socialminer.sources.files.options import ReadOptions
from socialminer.sources.files.table import FileTable, open_grid, read_table, unknown_columns
from socialminer.sources.files.threads import Amendments, local_replies, name_openers, rows_at_shared_urls
from socialminer.sources.markup import storable
from socialminer.sources.outlets import outlet_of
from socialminer.sources.records import Record, Remark, Row, Skipped

__all__ = ["ReadOptions", "read_file"]

_KEPT_CONTENT = 10_000
_MOST_REMARKS = 20


def read_file(
    path: Path,
    options: ReadOptions = ReadOptions(),  # noqa: B008
    name: str = "",
    *,
    is_part: bool = False,
) -> Iterator[Row]:
    """One result for every row that is not empty, and then the remarks. `name` is what messages call the file.

    The whole file is checked by this call: once it returns, no UserError follows. With `is_part`, its rows may
    answer ids that came in an earlier part.
    """
    tables, passed_over = read_tables(path, options, name or path.name)
    for table in tables:
        check_encoding(table)
        _check_date_column(table)
    orders = [date_order(table, options) for table in tables]
    conventions = [conventions_of(table, order, options) for table, order in zip(tables, orders, strict=True)]
    if is_part:
        # What a part's rows are read as must not depend on the rows that happen to travel with them.
        conventions = [replace(found, days_only=False, placeholders=frozenset()) for found in conventions]
    return _rows(tables, conventions, _amendments(tables, orders, is_part), passed_over, options)


def read_tables(
    path: Path, options: ReadOptions, name: str, first: int | None = None
) -> tuple[list[FileTable], list[limits.NoArticles]]:
    """The files and sheets inside `path` that hold articles, and what is the matter with the others.

    With `first`, only that many rows of each are read.
    """
    tables: list[FileTable] = []
    passed_over: list[limits.NoArticles] = []
    for member in members(path, name):
        try:
            for grid in grids(member, options):
                try:
                    room = limits.MAX_ROWS - sum(len(table.rows) for table in tables)
                    layout, rows = open_grid(grid, options)
                    tables.append(read_table(grid, layout, islice(rows, first), room))
                except limits.NoArticles as problem:
                    passed_over.append(problem.with_traceback(None))
        except limits.NoArticles as problem:
            passed_over.append(problem.with_traceback(None))
    if not tables:
        raise passed_over[0] if passed_over else limits.Empty(name)
    # Beside tables whose headers name their text, prose under other headers is a cover sheet or a list of notes.
    if named := [table for table in tables if not table.layout.guess.by_contents_alone]:
        passed_over += [
            unknown_columns(table.name, table.layout) for table in tables if table.layout.guess.by_contents_alone
        ]
    return named or tables, passed_over


def check_encoding(table: FileTable) -> None:
    if (encoding := table.encoding) and encoding.needs_consent:
        problem = f"is not Unicode, and looks like {encoding.label}: confirm that, or choose another encoding"
        if encoding.is_damaged:
            problem = "is UTF-8 except for a few damaged characters: correct them, or confirm the encoding to go on"
        raise UserError(f"{table.name} {problem} (--encoding {encoding.name}).")


def _check_date_column(table: FileTable) -> None:
    if doubt := table.layout.guess.date.doubt:
        one, other = (f"{quoted([name])} has {quoted([value])}" for name, value in doubt)
        raise UserError(
            f"{table.name} has two columns that could be the date, and they disagree: where {one}, {other}. "
            f"Choose one (--column {shlex.quote(f'published={doubt[0][0]}')})."
        )


def _amendments(tables: list[FileTable], orders: list[DateOrder | None], is_part: bool) -> list[Amendments]:
    """For each table, what only the whole file can tell about its rows."""
    amended = [{} if is_part else name_openers(*pair, tables) for pair in zip(tables, orders, strict=True)]
    for changes, positions in zip(
        amended, rows_at_shared_urls(tables, list(map(local_replies, tables, amended))), strict=True
    ):
        for position in positions:
            changes.setdefault(position, {})["url_is_shared"] = True
    return amended


def _rows(
    tables: list[FileTable],
    conventions: list[Conventions],
    amendments: list[Amendments],
    passed_over: list[limits.NoArticles],
    options: ReadOptions,
) -> Iterator[Row]:
    reused = _reuse_ids(tables)
    remarks = [Remark(f"The layout saved from {options.saved_from} is used.")] if options.saved_from else []
    for index, (table, convention, amended) in enumerate(zip(tables, conventions, amendments, strict=True)):
        place = f"{table.name}: " if len(tables) > 1 else ""
        for position, row in enumerate(table_rows(table, convention)):
            if isinstance(row, Skipped):
                yield replace(row, content=storable(place + row.content[:_KEPT_CONTENT]))
            elif isinstance(row, Record):
                record = replace(row, **amended[position]) if position in amended else row
                if options.channel and not record.channel:
                    record = _in_channel(record, options.channel)
                yield _scoped(record, index + 1) if reused else record
            elif isinstance(row, Remark):
                remarks.append(row)
            else:
                yield row
    for problem in passed_over:
        if not isinstance(problem, limits.Empty):
            yield Skipped(0, "A sheet or packed file holds no articles.", storable(str(problem)))
    yield from islice(dict.fromkeys(remarks), _MOST_REMARKS)


def _in_channel(record: Record, channel: str) -> Record:
    outlet = outlet_of(record.url, record.site)
    return record if outlet and outlet.channel else replace(record, channel=channel)


def _reuse_ids(tables: list[FileTable]) -> bool:
    """Whether several tables number their rows afresh. Otherwise a comment may name a post in another table."""
    seen: set[str] = set()
    for table in tables if len(tables) > 1 else ():
        ids = {value for _, value in table.column("id") if value}
        if not seen.isdisjoint(ids):
            return True
        seen |= ids
    return False


def _scoped(record: Record, table: int) -> Record:
    def scope(reference: str) -> str:
        return f"{table}/{reference}" if reference and ":" not in reference else reference

    return replace(record, local_id=scope(record.local_id), thread=scope(record.thread), parent=scope(record.parent))
