"""Importing a file as a durable job, reading it again with other options, and undoing it."""

import hashlib
import re
import shutil
import uuid
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import IO, Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from socialminer.corpus.changes import changing, locked
from socialminer.corpus.db import follow_growth
from socialminer.corpus.ingest.identity import number_repeats, scope_bylines
from socialminer.corpus.ingest.keys import hashed
from socialminer.corpus.ingest.pipeline import CHUNK_ROWS, finish_batch, ingest
from socialminer.corpus.ingest.removal import (
    delete_unused_names,
    name_outlets_again,
    remove_lists,
    remove_sightings,
    remove_source,
)
from socialminer.corpus.ingest.sightings import read_record
from socialminer.corpus.ingest.uploads.models import importing_folder
from socialminer.corpus.models import Batch, BrandFilter, Domain, Sighting, Source
from socialminer.corpus.work import IMPORT, IMPORT_LINKS, UNDO_IMPORT
from socialminer.errors import UserError
from socialminer.jobs.leases import Assignment
from socialminer.jobs.requests import JobRequest, request
from socialminer.sources.files.options import ReadOptions
from socialminer.sources.files.reader import read_file
from socialminer.sources.records import Citation, Record, Remark, Row
from socialminer.wording import counted

_NOT_PLAIN = re.compile(r"[^a-z0-9]+")
_TELLING_LENGTH = 8

Clues = tuple[int | None, ...]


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
    rows_key = f"{digest}{hashed(options.sheet):+x}:"
    with locked(domain):
        same_rows = domain.sources.filter(kind=Source.FILE, key__startswith=rows_key).order_by("pk")
        source = same_rows.last() or domain.sources.create(kind=Source.FILE, key=rows_key, name=name, filtered=filtered)
        reading = f"{hashed(repr((options, filtered))):+x}"
        batch = Batch.objects.create(source=source, reading=reading, zone=options.zone or options.local_zone)
        arguments = {"batch_id": batch.pk, "upload": kept.name, "options": options.to_json(), "filtered": filtered}
        request(IMPORT, JobRequest(str(batch.pk), domain.pk, arguments=arguments))
    return batch


def is_idle(batch: Batch) -> bool:
    """Whether it is a refused or repeated upload that supplied nothing, beside another upload of the same file."""
    others = batch.source.batches.exclude(pk=batch.pk)
    if not batch.finished_at or batch.added or batch.sightings.exists():
        return False
    return (others if batch.error else others.filter(pk__lt=batch.pk, error="")).exists()


def undo_import(source: Source, *, keep_work: bool = True) -> None:
    """Take the file out, with all its uploads. See `removal.remove_sightings` for `keep_work`."""
    with transaction.atomic():
        # The same file may be uploaded again before the job has run, and must then be a source of its own.
        Source.objects.filter(pk=source.pk).update(key=f"undone-{source.pk}/{source.key.rpartition('/')[2]}")
        arguments = {"source_id": source.pk, "keep_work": keep_work}
        request(UNDO_IMPORT, JobRequest(str(source.pk), source.domain_id, arguments=arguments))


def describe(batch: Batch) -> str:
    """The account of a batch in one sentence."""
    undated = f" ({batch.undated:,} undated)" if batch.undated else ""
    what = "" if batch.holds == "articles" else f" {batch.holds}"
    return (
        f"{batch.read:,} {'row' if batch.read == 1 else 'rows'} read = {batch.added:,}{what} added{undated} + "
        f"{batch.duplicates:,} {'duplicate' if batch.duplicates == 1 else 'duplicates'} + {batch.skipped:,} skipped."
    )


def run_import(
    assignment: Assignment, batch_id: int, upload: str, options: dict[str, Any], filtered: bool | None = None
) -> None:
    path = importing_folder() / upload
    batch = Batch.objects.select_related("source__domain").filter(pk=batch_id, finished_at=None).first()
    if batch:
        with _closing(batch, assignment):
            if not path.exists():
                raise UserError(f"The server no longer has {batch.source.name}; import it again.")
            remarks: list[Remark] = []

            def read() -> Iterator[Row]:
                rows = read_file(path, ReadOptions.from_json(options), batch.source.name)
                return scope_bylines(number_repeats(_without_remarks(rows, remarks)), batch.source)

            # After an interruption, the account says how many rows are stored already.
            rows = islice(read(), batch.read, None)
            first = list(islice(rows, 1))
            if first and isinstance(first[0], Citation) and assignment.job.kind == IMPORT.name:
                request(IMPORT_LINKS, JobRequest(str(batch.pk), assignment.job.domain_id, "", assignment.job.arguments))
                return
            is_correction = earlier_readings(batch).exists()
            if is_correction and not batch.read:
                _take_over(assignment, batch, filtered)
            _store(assignment, batch, chain(first, rows), sightings_by_row(batch, read()) if is_correction else {})
            ingest(batch, remarks, partial(_publishing, assignment, batch))
            if is_correction:
                retire_earlier_readings(batch)
            with _publishing(assignment, batch):
                finish_batch(batch)
    path.unlink(missing_ok=True)


def run_undo(assignment: Assignment, source_id: int, keep_work: bool = True) -> None:
    if source := Source.objects.filter(pk=source_id).first():
        remove_source(source, keep_work=keep_work)


class _Overtaken(Exception):
    """The file was uploaded again with other options, and that reading goes on from here."""


def _take_over(assignment: Assignment, batch: Batch, filtered: bool | None) -> None:
    source = batch.source
    with _publishing(assignment, batch), changing(source.domain) as change:
        earlier_readings(batch).filter(finished_at=None).update(finished_at=timezone.now())
        remove_lists(change, source)
        source.filtered = source.filtered if filtered is None else filtered
        source.save(update_fields=["filtered"])
        if filtered is not None:
            BrandFilter.objects.filter(source=source).delete()  # Its brand is looked at again after this reading.


def _store(assignment: Assignment, batch: Batch, rows: Iterator[Row], replacing: dict[int, int]) -> None:
    domain = batch.source.domain
    held = (domain.articles if assignment.job.kind == IMPORT.name else domain.links).count()
    while chunk := list(islice(rows, _chunk_rows(batch.read))):
        ingest(batch, chunk, partial(_publishing, assignment, batch), len(chunk), replacing)
        assignment.report(batch.read)
        follow_growth(held, held := held + len(chunk))


@contextmanager
def _publishing(assignment: Assignment, batch: Batch) -> Iterator[None]:
    with assignment.publishing(), locked(batch.source.domain):
        if not Batch.objects.filter(pk=batch.pk, finished_at=None).exists():
            raise _Overtaken
        yield


def _without_remarks(rows: Iterator[Row], remarks: list[Remark]) -> Iterator[Row]:
    for row in rows:
        if isinstance(row, Remark):
            remarks.append(row)
        else:
            yield row


def _chunk_rows(stored: int) -> int:
    """Each commit writes the index pages that its rows fell on, and the larger the index, the fewer share a page."""
    return min(max(CHUNK_ROWS, stored // 20), 4 * CHUNK_ROWS)


@contextmanager
def _closing(batch: Batch, assignment: Assignment) -> Iterator[None]:
    """A refused file is the batch's outcome, shown with its account, and no failure of the job."""
    try:
        yield
    except _Overtaken:
        pass
    except UserError as error:
        with assignment.publishing():
            finish_batch(batch, str(error))


def earlier_readings(batch: Batch) -> QuerySet[Batch]:
    return Batch.objects.filter(source=batch.source_id, pk__lt=batch.pk).exclude(reading=batch.reading)


def sightings_by_row(batch: Batch, rows: Iterable[Row]) -> dict[int, int]:
    """For the place of each row that is not stored yet, the sighting that an earlier reading made of it."""
    new: dict[int, Clues] = {}
    total = 0
    for total, row in enumerate(rows, 1):
        if total > batch.read and isinstance(row, Record):
            new[total - 1] = _clues(row)

    found: dict[int, int] = {}
    old: dict[int, Clues] = {}
    # Places can be trusted only between readings that made out as many rows.
    as_long = {earlier.pk for earlier in earlier_readings(batch) if earlier.read == total}
    stored = _earlier_sightings(batch).order_by("row", "pk").values_list("pk", "batch", "row", "record")
    for pk, earlier, place, record in stored.iterator():
        if earlier in as_long and place in new and place not in found:
            found[place] = pk
        else:
            old[pk] = _clues(read_record(record))

    return found | _by_clues({place: clues for place, clues in new.items() if place not in found}, old)


def retire_earlier_readings(batch: Batch) -> None:
    """The rows that only an earlier reading could use go, unless that reading made out more of the file."""
    earlier, left = earlier_readings(batch), _earlier_sightings(batch)
    notes = ["The file was read again, and its articles were corrected in place."]
    if not earlier.filter(error="", skipped__lt=batch.skipped).exists():
        remove_sightings(batch.source.domain, left)
    elif kept := left.update(batch=batch):
        notes.append(f"The earlier reading stands for {counted(kept, 'row')} that this one could not use.")
    if earlier.filter(error="").exists():
        batch.notes = list(dict.fromkeys([*batch.notes, *notes]))
        batch.save(update_fields=["notes"])
    domain, named = batch.source.domain, batch.sightings.exclude(article__outlet=None)
    name_outlets_again(domain, set(named.values_list("article__outlet", flat=True)))
    with locked(domain):
        delete_unused_names(domain)
        earlier.delete()


def _earlier_sightings(batch: Batch) -> QuerySet[Sighting]:
    return Sighting.objects.filter(batch__in=earlier_readings(batch))


def _by_clues(new: dict[int, Clues], old: dict[int, Clues]) -> dict[int, int]:
    """Pair rows and sightings by their best clue first, and equal ones in order."""
    found: dict[int, int] = {}
    for kind in range(len(_clues(Record()))):
        waiting: dict[int | None, deque[int]] = defaultdict(deque)
        for pk, clues in old.items():
            waiting[clues[kind]].append(pk)
        waiting.pop(None, None)
        for place, clues in new.items():
            if place not in found and waiting.get(clues[kind]):
                found[place] = waiting[clues[kind]].popleft()
                del old[found[place]]
    return found


def _clues(record: Record) -> Clues:
    """What may survive another zone, encoding or choice of columns, from the most telling to the least."""
    words = record.title + record.text
    plain = _NOT_PLAIN.sub("", words.lower())
    return (
        hashed(record.local_id, record.vendor_id, record.url, record.author, words, str(record.repeat)),
        hashed(plain if len(plain) >= _TELLING_LENGTH else words) if words else None,
        *(hashed(name) if name else None for name in (record.vendor_id, record.url, record.local_id)),
    )
