"""Importing a file as a durable job, and undoing that."""

import hashlib
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from typing import IO, Any

from django.db import transaction

from socialminer.corpus.bulk import follow_growth
from socialminer.corpus.ingest import CHUNK_ROWS, finish_batch, ingest
from socialminer.corpus.keys import hashed
from socialminer.corpus.models import Batch, Domain, Source
from socialminer.corpus.removal import remove_source
from socialminer.corpus.uploads.models import importing_folder
from socialminer.corpus.work import IMPORT, IMPORT_LINKS, UNDO_IMPORT
from socialminer.errors import UserError
from socialminer.jobs.leases import Assignment
from socialminer.jobs.requests import Wanted, request
from socialminer.sources.files.options import ReadOptions
from socialminer.sources.files.reader import read_file
from socialminer.sources.records import Citation, Remark, Row


def start_import(
    domain: Domain, file: IO[bytes], name: str, options: ReadOptions | None = None, *, filtered: bool = False
) -> Batch:
    """Keep a copy of the file and queue its import. With `filtered`, only rows that match the query are mentions."""
    kept = importing_folder() / uuid.uuid4().hex
    with kept.open("wb") as copy:
        shutil.copyfileobj(file, copy)
    with kept.open("rb") as copy:
        digest = hashlib.file_digest(copy, "sha256").hexdigest()
    options = replace(options or ReadOptions(), local_zone=domain.time_zone)
    # The part before the colon says which rows these are, and the rest how they were read.
    key = f"{digest}{hashed(options.sheet):+x}:{hashed(repr((options, filtered))):+x}"
    with transaction.atomic():
        defaults = {"name": name, "filtered": filtered}
        source, _ = Source.objects.get_or_create(domain=domain, kind=Source.FILE, key=key, defaults=defaults)
        batch = Batch.objects.create(source=source)
        arguments = {"batch_id": batch.pk, "upload": kept.name, "options": options.to_json()}
        request(IMPORT, Wanted(str(batch.pk), domain.pk, arguments=arguments))
    return batch


def undo_import(source: Source) -> None:
    with transaction.atomic():
        # The same file may be uploaded again before the job has run, and must then be a source of its own.
        Source.objects.filter(pk=source.pk).update(key=f"undone-{source.pk}")
        request(UNDO_IMPORT, Wanted(str(source.pk), source.domain_id, arguments={"source_id": source.pk}))


def describe(batch: Batch) -> str:
    """The account of a batch in one sentence."""
    undated = f" ({batch.undated:,} undated)" if batch.undated else ""
    what = "" if batch.holds == "articles" else f" {batch.holds}"
    return (
        f"{batch.read:,} {'row' if batch.read == 1 else 'rows'} read = {batch.added:,}{what} added{undated} + "
        f"{batch.duplicates:,} {'duplicate' if batch.duplicates == 1 else 'duplicates'} + {batch.skipped:,} skipped."
    )


def run_import(assignment: Assignment, batch_id: int, upload: str, options: dict[str, Any]) -> None:
    path = importing_folder() / upload
    batch = Batch.objects.select_related("source__domain").filter(pk=batch_id, finished_at=None).first()
    if batch:
        with _closing(batch, assignment):
            if not path.exists():
                raise UserError(f"The server no longer has {batch.source.name}; import it again.")
            # After an interruption, the account says how many rows are stored already.
            remarks: list[Remark] = []
            read = read_file(path, ReadOptions.from_json(options), batch.source.name)
            rows = islice(_without_remarks(read, remarks), batch.read, None)
            first = list(islice(rows, 1))
            if first and isinstance(first[0], Citation) and assignment.job.kind == IMPORT.name:
                request(IMPORT_LINKS, Wanted(str(batch.pk), assignment.job.domain_id, "", assignment.job.arguments))
                return
            domain = batch.source.domain
            held = (domain.articles if assignment.job.kind == IMPORT.name else domain.links).count()
            remaining = chain(first, rows)
            while chunk := list(islice(remaining, _chunk_rows(batch.read))):
                ingest(batch, chunk, assignment.publishing, len(chunk))
                assignment.report(batch.read)
                follow_growth(held, held := held + len(chunk))
            ingest(batch, remarks, assignment.publishing)
            _remove_earlier_readings(batch)
            with assignment.publishing():
                finish_batch(batch)
    path.unlink(missing_ok=True)


def run_undo(assignment: Assignment, source_id: int) -> None:
    if source := Source.objects.filter(pk=source_id).first():
        remove_source(source)


def _without_remarks(rows: Iterator[Row], remarks: list[Remark]) -> Iterator[Row]:
    for row in rows:
        if isinstance(row, Remark):
            remarks.append(row)
        else:
            yield row


def _chunk_rows(stored: int) -> int:
    """Each commit writes the index pages that its rows fell on, and the larger the index, the fewer share a page."""
    return min(max(CHUNK_ROWS, stored // 20), 4 * CHUNK_ROWS)


def _remove_earlier_readings(batch: Batch) -> None:
    """The same file with other options is a correction: a wrong zone or date order must not live on beside it.

    A reading that makes out fewer rows corrects nothing.
    """
    source = batch.source
    same_rows = source.domain.sources.filter(kind=Source.FILE, key__startswith=source.key.partition(":")[0] + ":")
    for earlier in same_rows.exclude(pk=source.pk).exclude(batches__finished_at=None):
        if not earlier.batches.filter(skipped__lt=batch.skipped, error="").exists():
            remove_source(earlier)


@contextmanager
def _closing(batch: Batch, assignment: Assignment) -> Iterator[None]:
    """A refused file is the batch's outcome, shown with its account, and no failure of the job."""
    try:
        yield
    except UserError as error:
        with assignment.publishing():
            finish_batch(batch, str(error))
