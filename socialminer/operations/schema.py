"""Bringing a store to this release's schema."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from socialminer.corpus import index
from socialminer.errors import UserError


def upgrade() -> Path | None:
    """Create or migrate the store. Returns the copy that was made of an SQLite store before it was migrated."""
    executor = MigrationExecutor(connection)
    loader = executor.loader
    if loader.applied_migrations.keys() - loader.disk_migrations.keys():
        raise UserError("A newer Social Miner has used this store; upgrade this one, or restore a backup.")
    if not executor.migration_plan(loader.graph.leaf_nodes()):
        return None
    if not loader.applied_migrations:
        create_tables(in_place_of=list(loader.disk_migrations))
        return None
    copy = _copy_store() if connection.vendor == "sqlite" else None
    migrate()
    return copy


def migrate() -> None:
    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes())


def create_tables(in_place_of: Sequence[tuple[str, str]] = ()) -> None:
    """Straight from the models, at a tenth of the cost of the migrations, which are recorded as applied."""
    recorder = MigrationRecorder(connection)
    recorder.ensure_schema()
    with connection.schema_editor() as editor:
        for model in apps.get_models():
            if model._meta.managed:
                editor.create_model(model)
        index.create(editor)
        recorder.migration_qs.bulk_create(recorder.Migration(app=app, name=name) for app, name in in_place_of)


def _copy_store() -> Path:
    copy = settings.DATA_DIR / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.sqlite3"
    try:
        copy.touch(0o600)  # It holds keys and password hashes.
        with closing(sqlite3.connect(copy)) as target:
            connection.connection.backup(target)
    except (sqlite3.Error, OSError) as error:
        copy.unlink(missing_ok=True)
        raise UserError(f"The store was not upgraded, because no copy of it could be made first: {error}.") from error
    return copy
