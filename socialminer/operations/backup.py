"""Writing the whole store to an archive, while the server goes on running.

The manifest names the migrations that the store had. A later release rebuilds that very schema, loads the rows and
migrates on, so an archive never needs converting. The search index is left out and rebuilt.
"""

import base64
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any
from uuid import UUID
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.apps import apps
from django.apps.registry import Apps
from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Field, Model
from django.utils import timezone
from pydantic_core import from_json, to_json

from socialminer.corpus.db import chunks, last_id, snapshot
from socialminer.corpus.models import Article
from socialminer.environment import WRONG_STORE
from socialminer.errors import UserError
from socialminer.files import whole_file
from socialminer.operations.store import holds_anything

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
SECRET_KEY = "secret.key"

# Logins end with a restore, and Django derives the others.
_LEFT_OUT = {"sessions", "contenttypes", "auth"}


@dataclass(frozen=True)
class Manifest:
    format: int
    created: str
    migrations: list[list[str]]  # [app, name]
    tables: dict[str, dict[str, Any]]  # By model label: its columns, its number of rows and the last id given out.

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1)


def write_backup(path: Path) -> Manifest:
    """The file appears whole or not at all, and only its owner may read it: it holds password hashes and keys."""
    if not holds_anything():
        raise UserError(f"The store has no users and no domains, so nothing was backed up; {WRONG_STORE}.")
    if not Article.objects.exists() and _holds_articles(path):
        raise UserError(f"{path.name} holds articles and the store has none, so it was kept; choose another name.")
    with (
        whole_file(path, private=True) as file,
        ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as zipped,
        snapshot(),
    ):
        manifest = Manifest(
            format=FORMAT_VERSION,
            created=timezone.now().isoformat(),
            migrations=sorted(map(list, MigrationRecorder(connection).applied_migrations())),
            tables={model._meta.label_lower: _write_table(zipped, model) for model in archived_models(apps)},
        )
        zipped.writestr(SECRET_KEY, settings.SECRET_KEY)
        zipped.writestr(MANIFEST, manifest.to_json())
    return manifest


def _holds_articles(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        with ZipFile(path) as zipped:
            return zipped.getinfo(member_name(Article)).file_size > 0
    except (BadZipFile, KeyError):
        return False


def _write_table(zipped: ZipFile, model: type[Model]) -> dict[str, Any]:
    columns = [field.attname for field in model._meta.concrete_fields]
    # Binary columns may hold whole reports, so few of those rows are in memory at once.
    size = 20 if any(field.get_internal_type() == "BinaryField" for field in model._meta.concrete_fields) else 2000
    count = 0
    with zipped.open(member_name(model), "w", force_zip64=True) as member:
        for rows in chunks(model._base_manager.order_by("pk").values_list(*columns).iterator(size), size):
            member.write(encode_rows(rows))
            count += len(rows)
    return {"columns": columns, "rows": count, "last_id": last_id(model) if model._meta.auto_field else 0}


def archived_models(apps: Apps) -> list[type[Model]]:
    models = apps.get_models(include_auto_created=True)
    return [
        model
        for model in models
        if model._meta.managed
        and not model._meta.proxy
        and not _LEFT_OUT & {other._meta.app_label for other in (model, *_targets(model))}
    ]


def member_name(model: type[Model]) -> str:
    return f"tables/{model._meta.label_lower}.jsonl"


def _targets(model: type[Model]) -> list[Any]:
    return [field.related_model for field in model._meta.concrete_fields if field.related_model]


def encode_rows(rows: Iterable[Sequence[Any]]) -> bytes:
    return b"".join(to_json(row, bytes_mode="base64", timedelta_mode="float") + b"\n" for row in rows)


_READERS: dict[str, Callable[[Any], Any]] = {
    "BinaryField": base64.urlsafe_b64decode,
    "DateField": date.fromisoformat,
    "DateTimeField": datetime.fromisoformat,
    "DurationField": lambda seconds: timedelta(seconds=seconds),
    "TimeField": time.fromisoformat,
    "UUIDField": UUID,
}


def row_decoder(fields: Sequence[Field]) -> Callable[[bytes], list[Any]]:
    kinds = (field.get_internal_type() for field in fields)
    readers = [(position, _READERS[kind]) for position, kind in enumerate(kinds) if kind in _READERS]

    def decode(line: bytes) -> list[Any]:
        row = from_json(line)
        for position, read in readers:
            if row[position] is not None:
                row[position] = read(row[position])
        return row

    return decode
