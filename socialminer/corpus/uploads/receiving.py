"""What becomes of an uploaded file: imported at once where nothing is in doubt, otherwise kept for a check."""

import shutil
from contextlib import suppress
from dataclasses import replace
from typing import IO

from socialminer.corpus.imports import start_import
from socialminer.corpus.models import Domain
from socialminer.corpus.uploads.models import SavedLayout, Upload
from socialminer.errors import UserError
from socialminer.sources.files.options import ReadOptions
from socialminer.sources.files.preview import Header, preview, read_header


def receive(
    domain: Domain, file: IO[bytes], name: str, options: ReadOptions, *, filtered: bool = False, check: bool = False
) -> Upload | None:
    """Returns the upload if it has to wait, as it always does with `check`. A file that is no table is refused."""
    upload = Upload(domain=domain, name=name, filtered=filtered)
    with upload.path.open("wb") as copy:
        shutil.copyfileobj(file, copy)
    try:
        header = read_header(upload.path, options, name)
    except UserError:
        upload.path.unlink()
        raise
    saved = _saved_options(domain, header)
    if saved:
        options = replace(saved, zone=options.zone or saved.zone, encoding=options.encoding, channel=options.channel)
    else:
        options = replace(options, columns=tuple(header.guesses.items()))
    upload.options = options.to_json()
    upload.save()
    if check or not (saved or header.is_known) or not preview(upload.path, options, name).is_ready:
        return upload
    accept(upload, options)
    return None


def accept(upload: Upload, options: ReadOptions) -> None:
    with upload.path.open("rb") as file:
        start_import(upload.domain, file, upload.name, options, filtered=upload.filtered)
    discard(upload)


def remember(upload: Upload, header: Header, options: ReadOptions) -> None:
    """Save the analyst's answers for this header, and import the other waiting files that have it."""
    kept = replace(options, encoding="", sheet="", channel="")  # Those belong to one file, not to a kind of file.
    SavedLayout.objects.update_or_create(
        team_id=upload.domain.team_id,
        fingerprint=header.fingerprint,
        defaults={"name": upload.name, "options": kept.to_json()},
    )
    for other in upload.domain.uploads.exclude(pk=upload.pk):
        same = replace(kept, encoding=other.options["encoding"], channel=other.options.get("channel", ""))
        with suppress(UserError):
            alike = read_header(other.path, same, other.name).fingerprint == header.fingerprint
            if alike and preview(other.path, same, other.name).is_ready:
                accept(other, same)


def discard(upload: Upload) -> None:
    upload.delete()
    upload.path.unlink(missing_ok=True)


def _saved_options(domain: Domain, header: Header) -> ReadOptions | None:
    saved = SavedLayout.objects.filter(team=domain.team_id, fingerprint=header.fingerprint).first()
    return ReadOptions.from_json(saved.options) if saved else None
