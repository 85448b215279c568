"""Writing the whole store to an archive, while the server goes on running."""

from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.apps import apps
from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model
from django.utils import timezone

from socialminer.corpus.bulk import chunks, last_id
from socialminer.corpus.models import Article
from socialminer.corpus.snapshot import snapshot
from socialminer.environment import WRONG_STORE
from socialminer.errors import UserError
from socialminer.operations import archive
from socialminer.operations.store import holds_anything
from socialminer.output import whole_file


def write_backup(path: Path) -> archive.Manifest:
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
        manifest = archive.Manifest(
            format=archive.FORMAT_VERSION,
            created=timezone.now().isoformat(),
            migrations=sorted(map(list, MigrationRecorder(connection).applied_migrations())),
            tables={model._meta.label_lower: _write_table(zipped, model) for model in archive.archived_models(apps)},
        )
        zipped.writestr(archive.SECRET_KEY, settings.SECRET_KEY)
        zipped.writestr(archive.MANIFEST, manifest.to_json())
    return manifest


def _holds_articles(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        with ZipFile(path) as zipped:
            return zipped.getinfo(archive.member_name(Article)).file_size > 0
    except (BadZipFile, KeyError):
        return False


def _write_table(zipped: ZipFile, model: type[Model]) -> dict[str, Any]:
    columns = [field.attname for field in model._meta.concrete_fields]
    # Binary columns may hold whole reports, so few of those rows are in memory at once.
    size = 20 if any(field.get_internal_type() == "BinaryField" for field in model._meta.concrete_fields) else 2000
    count = 0
    with zipped.open(archive.member_name(model), "w", force_zip64=True) as member:
        for rows in chunks(model._base_manager.order_by("pk").values_list(*columns).iterator(size), size):
            member.write(archive.encode_rows(rows))
            count += len(rows)
    return {"columns": columns, "rows": count, "last_id": last_id(model) if model._meta.auto_field else 0}
