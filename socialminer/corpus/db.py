"""What the ORM cannot do, or does too slowly: bulk writes, lists of ids and snapshots."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import Any, TypeVar

import numpy as np
from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.models import SET_NULL, Field, Model, Q, QuerySet
from django.db.models.deletion import get_candidate_relations_to_delete
from django.db.models.expressions import RawSQL
from django.db.models.functions import Collate
from numpy.typing import NDArray

T = TypeVar("T")

# SQLite takes 32,766 parameters in one statement.
MOST_PARAMETERS = 10_000
_FEW_ROWS = 500  # Any plan is fast on these.
_SEQUENCE = "pg_get_serial_sequence(%s, 'id')"


def chunks(items: Iterable[T], size: int = MOST_PARAMETERS) -> Iterator[list[T]]:
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk


def reserve_ids(model: type[Model], count: int) -> Sequence[int]:
    """Primary keys for rows that the open transaction is about to insert."""
    if connection.vendor == "sqlite":
        # It has one writer, and moves its counter by itself on insert.
        last = last_id(model)
        return range(last + 1, last + 1 + count)
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT nextval({_SEQUENCE}) FROM generate_series(1, %s)", [model._meta.db_table, count])
        return [row[0] for row in cursor.fetchall()]


def last_id(model: type[Model]) -> int:
    """The highest primary key that was ever given out, even if its row is gone."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
        else:
            cursor.execute(f"SELECT pg_sequence_last_value({_SEQUENCE})", [model._meta.db_table])
        return cursor.fetchone()[0] or 0


def set_last_id(model: type[Model], last: int) -> None:
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])
        else:
            cursor.execute(f"SELECT setval({_SEQUENCE}, %s)", [table, last])


def insert_rows(model: type[Model], names: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Insert rows of values for the named fields; other fields take their defaults."""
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
    """Each row holds the values for the named fields, and then the primary key. No key may come twice.

    The values of one field are of one type, or None.
    """
    if not rows:
        return
    fields = _fields(model, names)
    quote = connection.ops.quote_name
    table, *columns, key = map(quote, (model._meta.db_table, *(str(one.column) for one in (*fields, model._meta.pk))))
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # One statement: a plan for each row would cost more than the write.
            arrays = ", ".join(f"%s::{field.cast_db_type(connection)}[]" for field in (*fields, model._meta.pk))
            cursor.execute(
                f"UPDATE {table} SET {', '.join(f'{column} = given.{column}' for column in columns)} "
                f"FROM unnest({arrays}) AS given ({', '.join(columns)}, {key}) WHERE {table}.{key} = given.{key}",
                [list(values) for values in zip(*_adapted(fields, rows), strict=True)],
            )
        else:
            assignments = ", ".join(f"{column} = %s" for column in columns)
            cursor.executemany(f"UPDATE {table} SET {assignments} WHERE {key} = %s", _adapted(fields, rows))


def delete_rows(rows: QuerySet) -> None:
    """`rows.delete()` without loading them or what depends on them. `rows` must not depend on that either.

    Rows that cascade from others of their own table must be among `rows` already.
    """
    relation: Any
    for relation in get_candidate_relations_to_delete(rows.model._meta):
        name = relation.field.name
        dependants = relation.related_model._base_manager.filter(**{f"{name}__in": rows.values("pk")})
        if relation.on_delete is SET_NULL:
            dependants.update(**{name: None})
        elif relation.related_model is not rows.model and dependants.exists():
            delete_rows(dependants)
    rows._raw_delete(rows.db)


def refresh_statistics() -> None:
    """After a large write; without statistics both databases pick indexes that scan a whole domain.

    SQLite's `analysis_limit` would be quicker, but then it takes every domain to have no more rows than that limit.
    """
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")


def follow_growth(before: int, after: int) -> None:
    """Refresh the statistics each time a count of a domain's rows has grown fourfold, which spreads their cost.

    PostgreSQL reads a sample, and must learn of each domain. SQLite reads every row while it holds up all writers,
    and keeps only averages, which a domain that is small beside the others hardly moves.
    """
    has_grown = after >= _FEW_ROWS and before.bit_length() // 2 < after.bit_length() // 2
    if has_grown and (connection.vendor == "postgresql" or 4 * after >= _articles_last_analysed()):
        refresh_statistics()


def _articles_last_analysed() -> int:
    with connection.cursor() as cursor:
        if not cursor.execute("SELECT 1 FROM sqlite_master WHERE name = 'sqlite_stat1'").fetchone():
            return 0
        # Each index's statistics begin with its number of rows.
        cursor.execute("SELECT max(CAST(stat AS integer)) FROM sqlite_stat1 WHERE tbl = 'corpus_article'")
        return cursor.fetchone()[0] or 0


def _fields(model: type[Model], names: Sequence[str]) -> list[Field]:
    by_name = {name: field for field in model._meta.concrete_fields for name in (field.name, field.attname)}
    return [by_name[name] for name in names]


def _adapted(fields: list[Field], rows: Sequence[Sequence[Any]]) -> Sequence[Sequence[Any]]:
    adapters = [(position, adapt) for position, field in enumerate(fields) if (adapt := _adapter(field))]
    if not adapters:
        return rows
    adapted = [list(row) for row in rows]
    for position, adapt in adapters:
        for row in adapted:
            row[position] = adapt(row[position])
    return adapted


def _adapter(field: Field) -> Callable[[Any], Any] | None:
    """None for numbers, truth values and texts, which both drivers take as they are."""
    kind = field.get_internal_type()
    if kind == "DateTimeField":
        return connection.ops.adapt_datetimefield_value
    if kind == "DateField":
        return connection.ops.adapt_datefield_value
    if kind in ("BinaryField", "DurationField", "JSONField", "TimeField", "UUIDField"):
        return partial(field.get_db_prep_save, connection=connections[DEFAULT_DB_ALIAS])
    return None


def id_list(ids: Iterable[int]) -> RawSQL:
    """Any number of ids for an `__in` look-up, sent as one parameter: both databases limit their number."""
    if connection.vendor == "postgresql":
        return RawSQL("SELECT unnest(%s::bigint[])", ["{" + ",".join(map(str, ids)) + "}"])
    return RawSQL("SELECT value FROM json_each(%s)", [json.dumps(list(ids))])


def id_array(ids: QuerySet[Any] | RawSQL) -> NDArray[np.int64]:
    return id_arrays(ids, 1)[0]


def id_arrays(rows: QuerySet[Any] | RawSQL, width: int = 2) -> list[NDArray[np.int64]]:
    """A query's columns of integers, none of them NULL. Each comes as one text, at a tenth of the cost of rows."""
    try:
        sql, params = (rows.sql, rows.params) if isinstance(rows, RawSQL) else rows.query.sql_with_params()
    except EmptyResultSet:
        return [np.empty(0, np.int64)] * width
    names = [f"column{place}" for place in range(width)]
    joined = "string_agg({}::text, ',')" if connection.vendor == "postgresql" else "group_concat({})"
    with connection.cursor() as cursor:
        found = f"WITH found ({', '.join(names)}) AS ({sql})"
        cursor.execute(f"{found} SELECT {', '.join(map(joined.format, names))} FROM found", params)
        return [np.fromstring(text or "", np.int64, sep=",") for text in cursor.fetchone()]


def either(model: type[Model], *conditions: Q) -> Q:
    """OR, for conditions with large subqueries. Under OR, PostgreSQL reads one that outgrows its memory once a row."""
    first, *others = (model._base_manager.filter(condition).values("pk") for condition in conditions)
    return Q(pk__in=first.union(*others, all=True))


def by_code_point(column: str) -> Collate:
    """For `order_by`, wherever the order decides a result: PostgreSQL sorts text by its locale, and SQLite does not."""
    return Collate(column, "C" if connection.vendor == "postgresql" else "BINARY")


def binary_rows(rows: QuerySet[Any]) -> list[tuple[Any, ...]]:
    """A `values_list` of many bytes. Django has PostgreSQL send them as hexadecimal, which takes thrice as long."""
    if connection.vendor != "postgresql":
        return list(rows)
    import psycopg

    connection.ensure_connection()
    raw: Any = psycopg.Cursor(connection.connection)
    raw.format = psycopg.pq.Format.BINARY
    with (connection.make_debug_cursor if connection.queries_logged else connection.make_cursor)(raw) as cursor:
        cursor.execute(*rows.query.sql_with_params())
        return cursor.fetchall()


@contextmanager
def snapshot() -> Iterator[None]:
    """Nothing may be written through this thread's connection meanwhile. Inside a transaction, it does nothing."""
    if connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                yield
            return
        # `atomic` would begin an IMMEDIATE transaction, which takes the write lock.
        cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
