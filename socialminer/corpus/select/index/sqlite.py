"""The index in FTS5. Its `ascii` tokenizer, told to keep our symbols, only splits our tokens at the spaces."""

import re
import sqlite3
import time

from django.db import DatabaseError, connection
from django.db.backends.utils import CursorWrapper
from django.db.models.expressions import RawSQL

from socialminer.errors import UserError
from socialminer.mining.query.tokens import SYMBOLS
from socialminer.mining.query.tree import And, Near, Node, Not, Or, Term

ID = "rowid"
SEARCH = "SELECT rowid FROM corpus_index WHERE corpus_index MATCH"
SCHEMA = [
    f"CREATE VIRTUAL TABLE corpus_index USING fts5(title, text, domain, columnsize=0, "
    f"tokenize=\"ascii tokenchars '{SYMBOLS}'\")"
]

_PAGES_A_STEP = 2000
_LOG_TRIES = 150


def write(cursor: CursorWrapper, domain_id: int, rows: list[tuple[int, str, str]]) -> None:
    scope = _scope(domain_id)
    cursor.executemany(
        "INSERT OR REPLACE INTO corpus_index (rowid, title, text, domain) VALUES (%s, %s, %s, %s)",
        [(*row, scope) for row in rows],
    )


def entries(cursor: CursorWrapper, low: int, high: int) -> dict[int, tuple[int, str, str] | None]:
    cursor.execute("SELECT rowid, domain, title, text FROM corpus_index WHERE rowid > %s AND rowid <= %s", [low, high])
    return {
        pk: (int(scope[1:]), title, text) if re.fullmatch("_[0-9]+", str(scope)) else None
        for pk, scope, title, text in cursor.fetchall()
    }


def lost_words(cursor: CursorWrapper) -> int:
    """By counting them on both sides. FTS5's own check would hold up all writers."""
    counted = "length({0}) - length(replace({0}, ' ', '')) + ({0} != '')"
    in_entry = " + ".join(map(counted.format, ("title", "text", "domain")))
    (held,) = cursor.execute(f"SELECT total({in_entry}) FROM corpus_index").fetchone()
    cursor.execute("CREATE VIRTUAL TABLE IF NOT EXISTS temp.corpus_words USING fts5vocab(main, corpus_index, 'row')")
    try:
        (findable,) = cursor.execute("SELECT total(cnt) FROM temp.corpus_words").fetchone()
    except DatabaseError:  # Its pages of words are damaged.
        findable = 0
    return int(abs(held - findable))


def rebuild_words() -> None:
    """FTS5 takes an entry's words out by reading its text, so the two must agree first."""
    with connection.cursor() as cursor:
        cursor.execute("INSERT INTO corpus_index (corpus_index) VALUES ('rebuild')")


def purge() -> None:
    """FTS5 deletes by adding a note, and drops a word only when it merges all of its segments into one."""
    # In steps, so that other writers get their turn: https://www.sqlite.org/fts5.html#the_merge_command
    _merge(-_PAGES_A_STEP)
    while _merge(_PAGES_A_STEP):
        time.sleep(0.1)
    _empty_log()


def _merge(pages: int) -> bool:
    """Whether there was anything to merge."""
    with connection.cursor() as cursor:
        before = connection.connection.total_changes
        cursor.execute("INSERT INTO corpus_index (corpus_index, rank) VALUES ('merge', %s)", [pages])
        return connection.connection.total_changes - before > 1


def _empty_log() -> None:
    """`secure_delete` blanks what is deleted, but the earlier pages of any table stay in the write-ahead log."""
    with connection.cursor() as cursor:
        (patience,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute("PRAGMA busy_timeout=1000")  # While it waits for readers, it holds up writers.
        try:
            for _ in range(_LOG_TRIES):
                is_blocked, *_ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
                if not is_blocked:
                    return
                time.sleep(1)
        finally:
            cursor.execute(f"PRAGMA busy_timeout={patience}")
    raise UserError("Deleted text is still in the store's log, which a backup or another program is reading.")


def matching_ids(domain_id: int, node: Node, *, strictly: bool = True) -> RawSQL:
    """Unless `strictly`, other domains' articles may be among them: keeping those out costs as much as the search."""
    everything = f'"{_scope(domain_id)}"'
    expression = _expression(node, everything)
    if strictly:
        expression = f"{everything} AND {expression}"
    return RawSQL(f"{SEARCH} %s", [expression])


def interrupt(driver: sqlite3.Connection) -> None:
    driver.interrupt()


def _scope(domain_id: int) -> str:
    """A token that every article of the domain has. No word starts with `_`, so no query meets it."""
    return f"_{domain_id}"


def _expression(node: Node, everything: str) -> str:
    match node:
        case Term():
            return f"title:{_phrase(node)}" if node.in_title else _phrase(node)
        case Near(left=Term() as left, right=Term() as right):
            near = f"NEAR({_phrase(left)} {_phrase(right)}, {node.distance})"
            return f"title:{near}" if left.in_title or right.in_title else near
        case Or():
            return f"({' OR '.join(_expression(part, everything) for part in node.parts)})"
        case And(parts=(*wanted, Not(part=unwanted))):
            required = " AND ".join(_expression(part, everything) for part in wanted)
            return f"({required} NOT {_expression(unwanted, everything)})"
        case And():
            return f"({' AND '.join(_expression(part, everything) for part in node.parts)})"
        case Not():
            return f"({everything} NOT {_expression(node.part, everything)})"
    raise AssertionError(node)


def _phrase(term: Term) -> str:
    return "+".join(f'"{word[:-1]}"*' if word.endswith("*") else f'"{word}"' for word in term.words)
