"""Create the index and keep it current. The caller owns the transaction."""

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from operator import itemgetter
from types import ModuleType

from django.db import connection, transaction
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models.expressions import RawSQL

from socialminer.corpus.db import id_list
from socialminer.corpus.models import Article
from socialminer.corpus.select.index import postgres, sqlite
from socialminer.mining.query.tokens import tokens_and_signed

Entry = tuple[int, str, str]  # The domain's id, and the tokens of the title and the text.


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


def refresh(article_ids: Collection[int]) -> None:
    """Make these articles' entries anew from their rows."""
    remove(article_ids)
    for domain_id, rows in groupby(sorted(_searchable(article_ids), key=itemgetter(0)), itemgetter(0)):
        write(domain_id, [row[1:] for row in rows])


def entries(low: int, high: int) -> dict[int, Entry | None]:
    """By id, the entries after `low` and up to `high`. None for one that is damaged."""
    with connection.cursor() as cursor:
        return backend().entries(cursor, low, high)


def entries_for(article_ids: Collection[int]) -> dict[int, Entry]:
    """By id, the entries that these articles should have."""
    return {pk: (domain, _indexed(title), _indexed(text)) for domain, pk, title, text in _searchable(article_ids)}


def id_after(low: int, skipped: int) -> list[int]:
    """The id of the entry that comes `skipped` entries after `low`, if there is one."""
    name = backend().ID
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT {name} FROM corpus_index WHERE {name} > %s ORDER BY 1 LIMIT 1 OFFSET %s", [low, skipped]
        )
        return [pk for (pk,) in cursor.fetchall()]


def lost_words() -> int:
    """How many of the entries' words a search would not find, or would find too often. Call it in a snapshot."""
    with connection.cursor() as cursor:
        return backend().lost_words(cursor)


def rebuild_words() -> None:
    """Before damaged entries are replaced."""
    backend().rebuild_words()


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


def _searchable(article_ids: Collection[int]) -> list[tuple[int, int, str, str]]:
    articles = Article.objects.filter(pk__in=id_list(article_ids), merged_into=None, withdrawn=False)
    rows = articles.values_list("domain", "pk", "title", "body__text")
    return [(domain, pk, title, text or "") for domain, pk, title, text in rows]


def _indexed(text: str) -> str:
    """The tokens, then hashtags and the like with their signs, behind a `_` that keeps phrases from running on."""
    if not text:
        return ""
    words, signed = tokens_and_signed(text)
    return " ".join([*words, "_", *sorted(signed)] if signed else words)
