"""The index in PostgreSQL: a GIN index finds the words, and the stored tokens confirm their order.

The tsvector holds no positions. PostgreSQL keeps only 255 a word and none past 16,383, so its own phrase search
would miss matches in long articles.
"""

from typing import Any

from django.conf import settings
from django.db import connection
from django.db.backends.utils import CursorWrapper
from django.db.models.expressions import RawSQL
from filelock import FileLock

from socialminer.mining.query.matcher import wildcard_pattern
from socialminer.mining.query.tree import And, Near, Node, Not, Or, Term

ID = "article_id"
SEARCH = "SELECT article_id FROM corpus_index WHERE domain_id ="
SCHEMA = [
    "CREATE TABLE corpus_index (article_id bigint PRIMARY KEY, domain_id bigint NOT NULL, "
    "title text NOT NULL, text text NOT NULL, words tsvector NOT NULL)",
    "CREATE INDEX corpus_index_words ON corpus_index USING gin (words)",
]

# A tsvector holds 1 MB, and a word in it 2 kB. An article past either gets this one word, and is searched as text.
_UNINDEXED = "__"
_MAX_VOCABULARY_BYTES = 900_000
_MAX_WORD_LENGTH = 500


def write(cursor: CursorWrapper, domain_id: int, rows: list[tuple[int, str, str]]) -> None:
    ids, titles, texts = map(list, zip(*rows, strict=True))
    cursor.execute(
        """INSERT INTO corpus_index (article_id, domain_id, title, text, words)
           SELECT id, %s, ' ' || title || ' ', ' ' || text || ' ', array_to_tsvector(string_to_array(words, ' '))
           FROM unnest(%s::bigint[], %s::text[], %s::text[], %s::text[]) AS given (id, title, text, words)
           ON CONFLICT (article_id) DO UPDATE
           SET domain_id = excluded.domain_id, title = excluded.title, text = excluded.text, words = excluded.words""",
        [domain_id, ids, titles, texts, [_vocabulary(title, text) for _, title, text in rows]],
    )


def entries(cursor: CursorWrapper, low: int, high: int) -> dict[int, tuple[int, str, str] | None]:
    cursor.execute(
        """SELECT article_id, domain_id, trim(title), trim(text), array_to_string(tsvector_to_array(words), ' ')
           FROM corpus_index WHERE article_id > %s AND article_id <= %s""",
        [low, high],
    )
    return {
        pk: (domain_id, title, text) if set(words.split()) == set(_vocabulary(title, text).split()) else None
        for pk, domain_id, title, text, words in cursor.fetchall()
    }


def lost_words(cursor: CursorWrapper) -> int:
    """None apart from the entries: each holds its own words, which `entries` compares."""
    return 0


def rebuild_words() -> None:
    """Nothing to do: an entry's words are in its row, and are replaced with it."""


def purge() -> None:
    """A GIN index keeps every word that it ever held, until it is built again."""
    # Two rebuilds would deadlock, and so would one with a wait for any lock of PostgreSQL's own.
    with FileLock(settings.DATA_DIR / "purge.lock"), connection.cursor() as cursor:
        cursor.execute("VACUUM corpus_index")
        # What an interrupted rebuild leaves behind.
        cursor.execute("DROP INDEX IF EXISTS corpus_index_words_ccnew, corpus_index_words_ccold")
        cursor.execute("REINDEX INDEX CONCURRENTLY corpus_index_words")


def matching_ids(domain_id: int, node: Node, *, strictly: bool = True) -> RawSQL:
    """Always strictly the domain's, which costs nothing here."""
    params: list[int | str] = [domain_id]
    condition = _condition(node, params)
    return RawSQL(f"{SEARCH} %s AND {condition}", params)


def interrupt(driver: Any) -> None:
    driver.cancel_safe()


def _vocabulary(title: str, text: str) -> str:
    words = f"{title} {text}".strip()
    if len(words) <= _MAX_WORD_LENGTH:
        return words
    words = " ".join({word[:_MAX_WORD_LENGTH] for word in words.split()})
    return words if len(words.encode()) < _MAX_VOCABULARY_BYTES else _UNINDEXED


def _condition(node: Node, params: list[int | str]) -> str:
    match node:
        case Term():
            return _term(node, params)
        case Near(left=Term() as left, right=Term() as right):
            return _near(left, right, node.distance, params)
        case And() | Or():
            operator = " AND " if isinstance(node, And) else " OR "
            return f"({operator.join(_condition(part, params) for part in node.parts)})"
        case Not():
            return f"NOT {_condition(node.part, params)}"
    raise AssertionError(node)


def _term(term: Term, params: list[int | str]) -> str:
    if any(word.endswith("*") for word in term.words):
        test, pattern = "{} ~ %s", f" {_pattern(term)} "
    else:
        test, pattern = "strpos({}, %s) > 0", f" {' '.join(term.words)} "
    columns = ["title"] if term.in_title else ["title", "text"]
    checks = [test.format(column) for column in columns]
    params += [_having(term.words), *[pattern] * len(columns)]
    if len(term.words) == 1 and not term.in_title:
        checks.insert(0, "length(words) > 1")  # Any indexed article with the word matches: spare reading its text.
    return f"(words @@ %s::tsquery AND ({' OR '.join(checks)}))"


def _near(left: Term, right: Term, distance: int, params: list[int | str]) -> str:
    first, second, between = _pattern(left), _pattern(right), f"(?: [^ ]+){{0,{distance}}}"
    columns = ["title"] if left.in_title or right.in_title else ["title", "text"]
    params += [
        _having(left.words + right.words),
        *[f" {first}{between} {second} | {second}{between} {first} "] * len(columns),
    ]
    return f"(words @@ %s::tsquery AND ({' OR '.join(f'{column} ~ %s' for column in columns)}))"


def _having(words: tuple[str, ...]) -> str:
    wanted = " & ".join(f"'{word[:-1]}':*" if word.endswith("*") else f"'{word}'" for word in words)
    return f"{wanted} | '{_UNINDEXED}'"


def _pattern(term: Term) -> str:
    return " ".join(map(wildcard_pattern, term.words))
