"""Opening the store: any command creates and migrates it by itself."""

import os
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django
from django.conf import settings
from django.db import DatabaseError, connection, connections
from filelock import FileLock, Timeout

from socialminer import environment
from socialminer.errors import UserError
from socialminer.files import remove_abandoned, temporary_folder
from socialminer.operations.store import store_problem

# Locks that the system lets go when this process ends, however it ends.
_IN_USE: list[FileLock] = []


def open_store(*, as_it_is: bool = False) -> None:
    django.setup()
    from socialminer.operations.schema import upgrade

    for folder in (None, settings.DATA_DIR, *settings.DATA_DIR.glob("*/")):
        remove_abandoned(folder)
    with _explaining_errors(), _opening_lock():
        copy = None if as_it_is else upgrade()
        _IN_USE.append(_hold_marker())
    if copy:
        print(f"The store was upgraded. A copy from before is at {copy}.", file=sys.stderr)


def open_existing_store() -> None:
    """For a command that would do harm on a new store. Loading the settings would already make the folder."""
    folder = environment.data_path()
    if not (environment.postgresql() or (folder / environment.STORE_NAME).is_file()):
        raise UserError(f"There is no store in {folder}; {environment.WRONG_STORE}.")
    django.setup()
    from socialminer.operations import schema

    with _explaining_errors():
        if not schema.exists():
            raise UserError(f"The database holds no store; {environment.WRONG_STORE}.")
    open_store()


@contextmanager
def store_to_itself() -> Iterator[None]:
    """Refuses while another process uses the store. One that starts meanwhile waits."""
    with _opening_lock():
        for marker in (settings.DATA_DIR / "in-use").iterdir():
            if not _is_stale(marker) and marker != Path(_IN_USE[0].lock_file):
                raise UserError("Another Social Miner process is using this store; stop the server and workers first.")
        yield


def _opening_lock() -> FileLock:
    return FileLock(settings.DATA_DIR / "migrate.lock")


@contextmanager
def _explaining_errors() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        cure = "; check DATABASE_URL" if connection.vendor == "postgresql" else ""
        cause = str(error).splitlines()[0].strip()
        raise UserError(store_problem(error) or f"The database cannot be opened ({cause}){cure}.") from error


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
    with temporary_folder() as folder:
        os.environ.update(SOCIALMINER_DATA_DIR=str(folder), DATABASE_URL="", REDIS_URL="")
        django.setup()
        from socialminer.operations.schema import create_tables

        with connection.cursor() as cursor:
            cursor.execute("PRAGMA synchronous=OFF")
        create_tables()
        try:
            yield
        finally:
            connections.close_all()
