"""Trying other settings on a stored domain, in a throw-away copy of it."""

import pickle
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from django.apps import apps
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.models import Model, QuerySet

from socialminer.corpus.db import chunks, insert_rows, refresh_statistics, snapshot
from socialminer.corpus.domains import update_domain
from socialminer.corpus.models import Domain
from socialminer.files import temporary_folder
from socialminer.operations.backup import archived_models
from socialminer.operations.restore import rebuild_index
from socialminer.operations.schema import create_tables

# What the analysis reads and writes. With no jobs and no alerts, the copy can set nothing off.
_COPIED = ("socialminer.corpus", "socialminer.monitoring", "socialminer.analysis")
_ACCOUNTS = ("accounts.team", "accounts.user")
_CHUNK_ROWS = 2000


@contextmanager
def with_settings(domain: Domain, fields: dict[str, Any]) -> Iterator[Domain]:
    """The domain itself if it has these settings. Otherwise a copy with them, meanwhile the process's only store."""
    if all(getattr(domain, name) == value for name, value in fields.items()):
        yield domain
        return
    with temporary_folder() as folder, tempfile.TemporaryFile() as spool:
        _dump(domain, spool)
        with _other_database(folder / "copy.sqlite3"):
            create_tables()
            _load(spool)
            copy = Domain.objects.get()
            copy.profiles.update(planned_revision=0)  # The jobs that were planned for it stayed behind.
            update_domain(copy, **fields)
            rebuild_index()
            refresh_statistics()
            yield copy


def _dump(domain: Domain, spool: IO[bytes]) -> None:
    with snapshot():
        for model in archived_models(apps):
            if (rows := _rows_of(model, domain)) is not None:
                for chunk in chunks(rows.values_list(*_columns(model)).iterator(_CHUNK_ROWS), _CHUNK_ROWS):
                    pickle.dump((model._meta.label, chunk), spool)
    pickle.dump(None, spool)


def _load(spool: IO[bytes]) -> None:
    spool.seek(0)
    with transaction.atomic():
        while part := pickle.load(spool):
            model = apps.get_model(part[0])
            insert_rows(model, _columns(model), part[1])


def _columns(model: type[Model]) -> list[str]:
    return [field.attname for field in model._meta.concrete_fields]


def _rows_of(model: type[Model], domain: Domain) -> QuerySet[Any] | None:
    if model._meta.label_lower in _ACCOUNTS:
        return model._base_manager.all()
    lookup = _way_to_domain(model) if model.__module__.startswith(_COPIED) else None
    return model._base_manager.filter(**{lookup: domain.pk}).order_by("pk") if lookup else None


def _way_to_domain(model: Any, depth: int = 5) -> str | None:
    """The shortest look-up along required foreign keys, such as "run__profile__domain__pk"."""
    if model is Domain:
        return "pk"
    keys = [field for field in model._meta.concrete_fields if field.related_model and not field.null and depth]
    ways = (f"{key.name}__{way}" for key in keys if (way := _way_to_domain(key.related_model, depth - 1)))
    return min(ways, key=lambda way: way.count("__"), default=None)


@contextmanager
def _other_database(path: Path) -> Iterator[None]:
    """For every thread that connects from now on."""
    known: Any = connections.settings
    own = known[DEFAULT_DB_ALIAS]
    options = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF",
    }

    def switch(database: dict[str, Any]) -> None:
        connection.close()
        known[DEFAULT_DB_ALIAS] = database
        del connections[DEFAULT_DB_ALIAS]

    switch(own | {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": options})
    try:
        yield
    finally:
        switch(own)
