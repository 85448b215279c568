"""Create the index and keep it current. The caller owns the transaction."""

from collections.abc import Iterable, Sequence
from types import ModuleType

from django.db import connection, transaction
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models.expressions import RawSQL

from socialminer.corpus.sql import id_list
from socialminer.mining.query.tokens import tokens_and_signed

from . import postgres, sqlite


def backend(vendor: str = "") -> ModuleType:
    return postgres if (vendor or connection.vendor) == "postgresql" else sqlite


def create(schema_editor: BaseDatabaseSchemaEditor) -> None:
    for statement in backend(schema_editor.connection.vendor).SCHEMA:
        schema_editor.execute(statement, params=None)


def write(domain_id: int, entries: Sequence[tuple[int, str, str]]) -> None:
    """Add or replace the entries (article id, title, text)."""
    rows = {article_id: (_indexed(title), _indexed(text)) for article_id, title, text in entries}
    if rows:
        with connection.cursor() as cursor:
            backend().write(cursor, domain_id, [(article_id, *rows[article_id]) for article_id in sorted(rows)])


def remove(article_ids: Iterable[int]) -> None:
    ids = id_list(article_ids)
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM corpus_index WHERE {backend().ID} IN ({ids.sql})", ids.params)


def purge() -> None:
    """Clear the words of removed entries out of the index, where both databases would keep them indefinitely.

    It rewrites the whole index, while searches and writers go on. Inside a transaction, it waits for the commit.
    """
    transaction.on_commit(backend().purge)


def stored_tokens(column: str) -> RawSQL:
    """An article's "title" or "text" as it is indexed, in a query on articles. `without_signed` gives its tokens."""
    return RawSQL(f"SELECT {column} FROM corpus_index WHERE {backend().ID} = corpus_article.id", [])


def without_signed(indexed: str) -> str:
    return indexed.partition(" _ ")[0]


def _indexed(text: str) -> str:
    """The tokens, then hashtags and the like with their signs, behind a `_` that keeps phrases from running on."""
    if not text:
        return ""
    words, signed = tokens_and_signed(text)
    return " ".join([*words, "_", *sorted(signed)] if signed else words)
