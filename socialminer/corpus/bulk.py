"""Writing many rows without a model instance for each, which costs ten times the write itself."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from django.db import connection
from django.db.models import DateField, DateTimeField, Field, Model

T = TypeVar("T")

# SQLite takes 32,766 parameters in one statement.
MOST_PARAMETERS = 10_000


def chunks(items: Iterable[T], size: int = MOST_PARAMETERS) -> Iterator[list[T]]:
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk


def reserve_ids(model: type[Model], count: int) -> Sequence[int]:
    """Primary keys for rows that the open transaction is about to insert."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT nextval(pg_get_serial_sequence(%s, 'id')) FROM generate_series(1, %s)", [table, count]
            )
            return [row[0] for row in cursor.fetchall()]
        # SQLite has one writer, and moves this counter by itself on insert.
        cursor.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = %s", [table])
        last = cursor.fetchone()[0]
        return range(last + 1, last + 1 + count)


def insert_rows(model: type[Model], names: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Insert rows of values for the named fields; other fields take their defaults. Not for JSON fields."""
    if not rows:
        return
    given = _fields(model, names)
    rest = [field for field in model._meta.concrete_fields if field not in given and not field.primary_key]
    defaults = tuple(field.get_db_prep_save(field.get_default(), connection) for field in rest)
    values = [(*row, *defaults) for row in _adapted(given, rows)]
    quote = connection.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(quote(str(field.column)) for field in given + rest)})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in values:
                    copy.write_row(row)
        else:
            cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(values[0]))})", values)


def update_rows(model: type[Model], names: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Each row holds the values for the named fields, and then the primary key."""
    if not rows:
        return
    fields = _fields(model, names)
    quote = connection.ops.quote_name
    assignments = ", ".join(f"{quote(str(field.column))} = %s" for field in fields)
    sql = f"UPDATE {quote(model._meta.db_table)} SET {assignments} WHERE {quote(str(model._meta.pk.column))} = %s"
    with connection.cursor() as cursor:
        cursor.executemany(sql, _adapted(fields, rows))


def refresh_statistics() -> None:
    """After a large write; without statistics both databases pick indexes that scan a whole domain."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("PRAGMA analysis_limit=2000")
        cursor.execute("ANALYZE")


def _fields(model: type[Model], names: Sequence[str]) -> list[Field]:
    by_name = {name: field for field in model._meta.concrete_fields for name in (field.name, field.attname)}
    return [by_name[name] for name in names]


def _adapted(fields: list[Field], rows: Sequence[Sequence[Any]]) -> Sequence[Sequence[Any]]:
    ops = connection.ops
    adapters: list[tuple[int, Any]] = [
        (position, ops.adapt_datetimefield_value if isinstance(field, DateTimeField) else ops.adapt_datefield_value)
        for position, field in enumerate(fields)
        if isinstance(field, DateField)
    ]
    if not adapters:
        return rows
    adapted = [list(row) for row in rows]
    for position, adapt in adapters:
        for row in adapted:
            row[position] = adapt(row[position])
    return adapted
