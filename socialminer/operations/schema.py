"""Bringing a store to this release's schema."""

import sqlite3
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from socialminer.analysis.stories.fits import store_fits
from socialminer.corpus.models import Domain
from socialminer.corpus.select import columns, index
from socialminer.errors import UserError
from socialminer.files import temporary_folder
from socialminer.operations.store import copy_store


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
    if connection.vendor == "sqlite":
        return _migrate_keeping_a_copy()
    migrate()
    return None


def exists() -> bool:
    return bool(MigrationRecorder(connection).applied_migrations())


def migrate() -> None:
    """All of the missing migrations or none, and then the columns, which no migration need keep current."""
    executor = MigrationExecutor(connection, _check_constraints)
    newest = executor.loader.graph.leaf_nodes()
    if executor.migration_plan(newest):
        # SQLite cannot switch foreign keys off within a transaction, and it must for altering a table.
        with connection.constraint_checks_disabled(), transaction.atomic():
            executor.migrate(newest)
            _rebuild_columns()


def _check_constraints(event: str, *_: object) -> None:
    """PostgreSQL alters no table while checks on rows that an earlier migration wrote are still to come."""
    if event == "apply_start" and connection.vendor == "postgresql":
        connection.check_constraints()


def _rebuild_columns() -> None:
    for domain_id in Domain.with_deleted.values_list("pk", flat=True):
        columns.rebuild(domain_id)
        store_fits(domain_id, date.min, date.max)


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


def _migrate_keeping_a_copy() -> Path:
    """An upgrade that fails changes nothing, so it leaves no copy either."""
    kept = settings.DATA_DIR / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.sqlite3"
    with temporary_folder(settings.DATA_DIR) as folder:
        copy = folder / kept.name
        try:
            copy.touch(0o600)  # It holds keys and password hashes.
            copy_store(copy)
        except (sqlite3.Error, OSError) as error:
            raise UserError(f"The store was not upgraded, because no copy of it could be made: {error}.") from error
        migrate()
        copy.replace(kept)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")  # Free pages may hold text that was deleted without `secure_delete`.
    return kept
