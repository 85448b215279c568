"""Opening the store: any command creates and migrates it by itself."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.conf import settings
from django.db import OperationalError, connection, connections
from filelock import FileLock

from socialminer.errors import UserError


def open_store() -> None:
    django.setup()
    try:
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            _migrate()
    except OperationalError as error:
        raise UserError(f"The database cannot be opened: {str(error).splitlines()[0]}") from error


def open_shared_store() -> None:
    """For a worker or scheduler of its own, which only a real broker can reach."""
    if not settings.REDIS_URL:
        raise UserError("This needs REDIS_URL. Without it, `socialminer serve` does the background work itself.")
    open_store()


@contextmanager
def throwaway_store() -> Iterator[None]:
    """An empty store that leaves the user's own untouched. Call it before anything reads Django's settings."""
    with tempfile.TemporaryDirectory(prefix="socialminer-", ignore_cleanup_errors=True) as folder:
        os.environ.update(SOCIALMINER_DATA_DIR=folder, DATABASE_URL="", REDIS_URL="")
        open_store()
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA synchronous=OFF")
        try:
            yield
        finally:
            connections.close_all()


def _migrate() -> None:
    from django.db.migrations.executor import MigrationExecutor

    executor = MigrationExecutor(connection)
    targets = executor.loader.graph.leaf_nodes()
    if executor.migration_plan(targets):
        executor.migrate(targets)
