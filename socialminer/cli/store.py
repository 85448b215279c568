"""Opening the store: any command creates and migrates it by itself."""

import os
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django
from django.conf import settings
from django.db import DatabaseError, connection, connections
from filelock import FileLock, Timeout

from socialminer.errors import UserError

# Locks that the system lets go when this process ends, however it ends.
_IN_USE: list[FileLock] = []


def open_store(*, as_it_is: bool = False) -> None:
    django.setup()
    from socialminer.operations.schema import upgrade

    try:
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            copy = None if as_it_is else upgrade()
            _IN_USE.append(_hold_marker())
    except DatabaseError as error:
        cure = "check DATABASE_URL" if connection.vendor == "postgresql" else "move it away and restore a backup"
        raise UserError(f"The database cannot be opened ({str(error).splitlines()[0].strip()}); {cure}.") from error
    if copy:
        print(f"The store was upgraded. A copy from before is at {copy}.", file=sys.stderr)


def refuse_if_shared() -> None:
    """For work that must have the store to itself."""
    for marker in (settings.DATA_DIR / "in-use").iterdir():
        if not _is_stale(marker) and marker != Path(_IN_USE[0].lock_file):
            raise UserError("Another Social Miner process is using this store; stop the server and workers first.")


def _hold_marker() -> FileLock:
    folder = settings.DATA_DIR / "in-use"
    folder.mkdir(exist_ok=True)
    for marker in folder.iterdir():
        if _is_stale(marker):
            marker.unlink(missing_ok=True)
    lock = FileLock(folder / uuid.uuid4().hex)
    lock.acquire()
    return lock


def _is_stale(marker: Path) -> bool:
    try:
        with FileLock(marker, blocking=False):
            return True
    except Timeout:
        return False


def open_shared_store() -> None:
    """For a worker or scheduler of its own, which only a real broker can reach."""
    if not settings.REDIS_URL:
        raise UserError("This needs REDIS_URL. Without it, `socialminer serve` does the background work itself.")
    open_store()


@contextmanager
def throwaway_store() -> Iterator[None]:
    """An empty store that leaves the user's own untouched. Call it before anything reads Django's settings."""
    assert not settings.configured
    with tempfile.TemporaryDirectory(prefix="socialminer-", ignore_cleanup_errors=True) as folder:
        os.environ.update(SOCIALMINER_DATA_DIR=folder, DATABASE_URL="", REDIS_URL="")
        django.setup()
        from socialminer.operations.schema import create_tables

        with connection.cursor() as cursor:
            cursor.execute("PRAGMA synchronous=OFF")
        create_tables()
        try:
            yield
        finally:
            connections.close_all()
