"""What becomes of an uploaded file: imported at once where nothing is in doubt, otherwise kept for a check."""

import shutil
from contextlib import suppress
from dataclasses import replace
from typing import IO

from socialminer.corpus import source_brands
from socialminer.corpus.ingest.imports import start_import
from socialminer.corpus.ingest.uploads.models import SavedLayout, Upload
from socialminer.corpus.models import Domain
from socialminer.errors import UserError
from socialminer.sources.dates import DateOrder
from socialminer.sources.files.options import ReadOptions
from socialminer.sources.files.preview import Header, preview, read_header


def receive(
    domain: Domain,
    file: IO[bytes],
    name: str,
    options: ReadOptions,
    *,
    filtered: bool = False,
    check: bool = False,
    brand: str = "",
) -> Upload | None:
    """Returns the upload if it has to wait, as it always does with `check`. A file that is no table is refused."""
    upload = Upload(domain=domain, name=name, filtered=filtered, brand=brand)
    with upload.path.open("wb") as copy:
        shutil.copyfileobj(file, copy)
    try:
        header = read_header(upload.path, options, name)
    except UserError:
        upload.path.unlink()
        raise
    saved = _saved_layout(domain, header)
    options = _with_layout(options, saved) if saved else options
    upload.options = header.confirmed(options).to_json()
    upload.save()
    if check or not (saved or header.is_known) or not _accept_if_clear(upload, header, options, saved):
        return upload
    return None


def accept(upload: Upload, options: ReadOptions) -> None:
    with upload.path.open("rb") as file:
        batch = start_import(upload.domain, file, upload.name, options, filtered=upload.filtered)
    if upload.brand:
        with suppress(UserError):  # The brand was removed while the file waited, so it is worked out after all.
            source_brands.declare(batch.source, upload.brand)
    discard(upload)


def remember(upload: Upload, header: Header, options: ReadOptions) -> None:
    """Save the analyst's answers for this header, and import the other waiting files that have it."""
    kept = ReadOptions(options.zone, _lasting(options.date_order), options.encoding, options.columns)
    saved, _ = SavedLayout.objects.update_or_create(
        team_id=upload.domain.team_id,
        fingerprint=header.fingerprint,
        defaults={"name": upload.name, "options": kept.to_json()},
    )
    for other in upload.domain.uploads.exclude(pk=upload.pk):
        own = ReadOptions.from_json(other.options)
        with suppress(UserError):
            found = read_header(other.path, replace(own, encoding="", columns=()), other.name)
            if found.fingerprint == header.fingerprint:
                _accept_if_clear(other, found, _with_layout(own, saved), saved)


def discard(upload: Upload) -> None:
    upload.delete()
    upload.path.unlink(missing_ok=True)


def _saved_layout(domain: Domain, header: Header) -> SavedLayout | None:
    return SavedLayout.objects.filter(team=domain.team_id, fingerprint=header.fingerprint).first()


def _with_layout(options: ReadOptions, saved: SavedLayout) -> ReadOptions:
    kept = ReadOptions.from_json(saved.options)
    return replace(
        options,
        zone=options.zone or kept.zone,
        date_order=options.date_order or _lasting(kept.date_order),
        columns=tuple((dict(kept.columns) | dict(options.columns)).items()),
        saved_from=saved.name,
    )


def _lasting(date_order: str) -> str:
    """Day or month first depends on whose computer saved the file, so each file proves it or is asked about."""
    return date_order if date_order == DateOrder.YEAR_FIRST else ""


def _accept_if_clear(upload: Upload, header: Header, options: ReadOptions, saved: SavedLayout | None) -> bool:
    """Otherwise the file waits with these options. A guessed encoding is clear once it was confirmed for its layout."""
    is_unconfirmed = header.guessed_encoding not in ("", saved and saved.options["encoding"])
    options = header.confirmed(options)
    if is_unconfirmed or not preview(upload.path, options, upload.name).is_ready:
        upload.domain.uploads.filter(pk=upload.pk).update(options=options.to_json())
        return False
    accept(upload, options)
    return True
