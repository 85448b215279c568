from contextlib import contextmanager

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.test import override_settings

from socialminer.operations.schema import migrate


@contextmanager
def migrated_back(app, name):
    """Gives the models as they were after that migration. Afterwards the store is upgraded again."""
    recorder = MigrationRecorder(connection)
    with override_settings(MIGRATION_MODULES={}):  # The tests' tables were made without migrations.
        for key in MigrationLoader(None).graph.nodes:
            recorder.record_applied(*key)
        try:
            yield MigrationExecutor(connection).migrate([(app, name)]).apps
        finally:
            migrate()
            recorder.flush()
