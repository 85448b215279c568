"""Putting an archive in the place of the store. If anything fails, the store stays as it was."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.apps import apps
from django.conf import settings
from django.db import IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from socialminer.corpus.db import chunks, insert_rows, refresh_statistics, set_last_id
from socialminer.corpus.models import Article
from socialminer.corpus.select import index
from socialminer.errors import UserError
from socialminer.files import temporary_folder
from socialminer.jobs.models import Heartbeat, Job
from socialminer.jobs.requests import interrupt
from socialminer.operations import backup
from socialminer.operations.schema import migrate
from socialminer.operations.store import copy_store, is_damaged

_CACHE_KILOBYTES = 400_000  # Indexes on hashes grow in no order.


def check_archive(path: Path) -> backup.Manifest:
    """Read all of it, and refuse it if it is damaged, or comes from a later release."""
    try:
        with ZipFile(path) as zipped:
            stated = json.loads(zipped.read(backup.MANIFEST))
            known = MigrationLoader(None).graph.nodes
            if stated["format"] > backup.FORMAT_VERSION or any(tuple(key) not in known for key in stated["migrations"]):
                raise UserError(f"{path.name} comes from a newer Social Miner; upgrade this one first.")
            if zipped.testzip() or not zipped.read(backup.SECRET_KEY):
                raise BadZipFile
            return backup.Manifest(**stated)
    except (BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError):
        raise UserError(f"{path.name} is damaged, or is no Social Miner backup.") from None


def restore_backup(path: Path, manifest: backup.Manifest) -> None:
    with ZipFile(path) as zipped:
        with _replacement():
            # Names begin with their number, so each app's last is its newest.
            newest = {key[0]: key[1] for key in sorted(manifest.migrations)}
            state = MigrationExecutor(connection).migrate(list(newest.items()))
            try:
                _load(zipped, manifest, backup.archived_models(state.apps))
            except (IntegrityError, KeyError, TypeError, ValueError, IndexError) as error:
                raise UserError(f"{path.name} does not hold what its manifest says; nothing was changed.") from error
            migrate()
            rebuild_index()
            interrupt(Job.objects.all())
            Heartbeat.objects.all().delete()
        # Invitations and password links depend on the key.
        (settings.DATA_DIR / backup.SECRET_KEY).write_bytes(zipped.read(backup.SECRET_KEY))
    refresh_statistics()


def _load(zipped: ZipFile, manifest: backup.Manifest, models: list[type[Model]]) -> None:
    with transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SET CONSTRAINTS ALL DEFERRED")  # The migrations made some of them immediate.
        for model in models:
            table = manifest.tables[model._meta.label_lower]
            by_name = {field.attname: field for field in model._meta.concrete_fields}
            decode = backup.row_decoder([by_name[name] for name in table["columns"]])
            with zipped.open(backup.member_name(model)) as member:
                while lines := member.readlines(8_000_000):
                    insert_rows(model, table["columns"], [decode(line) for line in lines])
            if model._base_manager.count() != table["rows"]:
                raise ValueError(model._meta.label)
            if table["last_id"]:
                set_last_id(model, table["last_id"])
        connection.check_constraints()


def rebuild_index() -> None:
    for ids in chunks(list(Article.objects.order_by("pk").values_list("pk", flat=True)), 2000):
        with transaction.atomic():
            index.refresh(ids)


@contextmanager
def _replacement() -> Iterator[None]:
    """An empty database to fill, which becomes the store only if the block succeeds."""
    if connection.vendor == "postgresql":
        with transaction.atomic():
            prefixes = (*(f"{app.label}_" for app in apps.get_app_configs()), "django_")
            with connection.schema_editor() as editor:
                for table in connection.introspection.table_names():
                    if table.startswith(prefixes):
                        editor.execute(f"DROP TABLE {editor.quote_name(table)} CASCADE")
            yield
        return
    store = connection.settings_dict["NAME"]
    with temporary_folder(settings.DATA_DIR) as folder:
        connection.close()
        connection.settings_dict["NAME"] = folder / "restored.sqlite3"
        try:
            # Nobody else reads this file, and a failure discards it, so its pages need be written only once.
            with connection.cursor() as cursor:
                for setting in ("journal_mode=MEMORY", "synchronous=OFF", f"cache_size=-{_CACHE_KILOBYTES}"):
                    cursor.execute(f"PRAGMA {setting}")
            yield
            _overwrite(Path(store))
        finally:
            connection.close()
            connection.settings_dict["NAME"] = store


def _overwrite(store: Path) -> None:
    """In one transaction, and in the same file, which keeps its owner. SQLite writes to no damaged one, though."""
    try:
        copy_store(store)
    except sqlite3.DatabaseError as error:
        if not is_damaged(error):
            raise
        store.write_bytes(b"")
        for ending in ("-wal", "-shm", "-journal"):
            Path(f"{store.resolve()}{ending}").unlink(missing_ok=True)
        copy_store(store)
