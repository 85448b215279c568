"""The state of the store as a whole: whether it is empty, damaged or read-only."""

import sqlite3
from contextlib import closing
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.db import connection


def holds_anything() -> bool:
    return any(apps.get_model(label)._base_manager.exists() for label in ("corpus.Domain", "accounts.User"))


def copy_store(target: Path) -> None:
    """Write the SQLite database that is open over another."""
    with closing(sqlite3.connect(target)) as copy:
        connection.connection.backup(copy)


def is_damaged(error: BaseException) -> bool:
    return _sqlite_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def store_problem(error: BaseException) -> str:
    """A sentence if the error means that the SQLite store cannot be used until somebody mends it, else nothing."""
    if is_damaged(error):
        return f"The store in {settings.DATA_DIR} is damaged; run `socialminer restore BACKUP --replace`."
    if _sqlite_code(error) == sqlite3.SQLITE_READONLY:
        return read_only_problem()
    return ""


def read_only_problem() -> str:
    return f"The store in {settings.DATA_DIR} is read-only; let this user write to its socialminer.sqlite3 files."


def _sqlite_code(error: BaseException) -> int:
    """Django wraps the driver's error, and cleaning up after one may raise another."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code or (_sqlite_code(error.__context__) if error.__context__ else 0)
