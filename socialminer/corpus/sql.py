"""SQL that the ORM cannot write."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np
from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import Model, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.functions import Collate
from numpy.typing import NDArray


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
