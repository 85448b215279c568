"""The backup format: a zip of one JSON Lines file for each table, and a manifest. Either database reads it.

The manifest names the migrations that the store had. A later release rebuilds that very schema, loads the rows and
migrates on, so an archive never needs converting. The search index is left out and rebuilt.
"""

import base64
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from datetime import date, datetime, time, timedelta
from typing import Any
from uuid import UUID

from django.apps.registry import Apps
from django.db.models import Field, Model
from pydantic_core import from_json, to_json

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
