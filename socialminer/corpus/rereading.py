"""A file that is imported again with other options corrects its articles in place, and so keeps the work on them."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable

from django.db.models import QuerySet

from socialminer.corpus.changes import locked
from socialminer.corpus.keys import hashed
from socialminer.corpus.models import Batch, Sighting
from socialminer.corpus.removal import delete_unused_names, name_outlets_again, remove_sightings
from socialminer.corpus.sightings import read_record
from socialminer.sources.records import Record, Row
from socialminer.wording import counted

_NOT_PLAIN = re.compile(r"[^a-z0-9]+")
_TELLING_LENGTH = 8

Clues = tuple[int | None, ...]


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
