"""Reading the columns, and bringing them up to date. A block holds articles that are next to each other by id."""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Case, QuerySet, TextField, Value, When

from socialminer.corpus.db import binary_rows, chunks, id_list, insert_rows, update_rows
from socialminer.corpus.ingest.keys import hashed
from socialminer.corpus.models import Article, Column, Sighting, Tone
from socialminer.corpus.select.columns.arrays import NAMES, TEXTS, ColumnTable, Numbers
from socialminer.corpus.select.request_cache import cached_per_request, clear_request_cache
from socialminer.mining.reading_order import family_of

# A change rewrites the blocks that it touches, and a reader pays for each block that it reads.
BLOCK_SIZE = 4096

_DERIVED = {"family": "copy_key", "in_thread": "thread"}
_HEADLINE = Case(
    When(copy_key__isnull=False, then=Value("")), When(title="", then="lead"), default="title", output_field=TextField()
)


class Packed(NamedTuple):
    name: str
    block: int
    low: int
    high: int
    labels: str
    data: bytes

    def numbers(self) -> Numbers:
        return np.frombuffer(self.data, _width(self.low, self.high))


@cached_per_request
def load(domain_id: int, names: frozenset[str], **spans: tuple[int, int]) -> ColumnTable:
    """The blocks that may hold values within all of the spans. One query, so all columns are of one moment."""
    return _read(_blocks(domain_id, spans), {"id", *names})


def extend(domain_id: int, table: ColumnTable, *names: str) -> ColumnTable:
    """The same articles with these fields, of which no more than their own values are unpacked."""
    span = (int(table.ids[0]), int(table.ids[-1])) if len(table) else (1, 0)
    parts = _fetch(_blocks(domain_id, {"id": span}), {"id", *names})
    wanted = unpack({"id": parts["id"]}).holding(table.ids)
    ends = np.cumsum([len(part.numbers()) for part in parts["id"]], dtype=int)
    rows = [np.flatnonzero(mask) for mask in np.split(wanted, ends)]
    return unpack(
        {
            name: [
                part._replace(data=part.numbers()[own].tobytes())
                for part, own in zip(packed, rows, strict=False)
                if len(own)
            ]
            for name, packed in parts.items()
        }
    )


def refresh(domain_id: int, article_ids: Iterable[int]) -> None:
    """After these articles were added, changed or deleted. The caller holds the domain's lock."""
    for block, ids in _by_block(domain_id, article_ids):
        old, fresh = _read(block, set(NAMES)), from_articles(domain_id, ids, set(NAMES))
        _store(domain_id, block, _joined(old.take(~old.holding(np.array(ids))), fresh))


def set_derived(domain_id: int, names: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Write what the analysis found to the articles' rows and to their columns. The caller holds the domain's lock.

    Each row holds the values for the named fields, and then the article's id. "tones" is written alone, and its
    value is all of the article's tones, each as (brand, label, origin).
    """
    article_ids = [row[-1] for row in rows]
    if "tones" in names:
        Tone.objects.filter(article__in=id_list(article_ids)).delete()
        insert_rows(Tone, ["article", "brand", "label", "origin"], [(pk, *one) for tones, pk in rows for one in tones])
    else:
        update_rows(Article, names, rows)
    copied = {"id", *names}.intersection(NAMES)
    for block, ids in _by_block(domain_id, article_ids):
        old, fresh = _read(block, copied), from_articles(domain_id, ids, copied)
        fresh = fresh.take(fresh.holding(old.ids))  # Which articles a block holds is for `refresh` to change.
        _store(domain_id, block, _joined(old.take(~old.holding(fresh.ids)), fresh))


def rebuild(domain_id: int) -> None:
    Column.objects.filter(domain=domain_id).delete()
    ids = Article.objects.filter(domain=domain_id).values_list("pk", flat=True)
    for chunk in chunks(sorted(ids), 8 * BLOCK_SIZE):
        refresh(domain_id, chunk)


def read_block(domain_id: int, start: int) -> ColumnTable | None:
    """All of its columns, or None if they are not as they were packed."""
    parts = _fetch(Column.objects.filter(domain=domain_id, block=start), set(NAMES))
    try:
        table = unpack(parts)
        is_whole = table.ids[0] == start and (np.diff(table.ids) > 0).all()
        for [part] in parts.values():
            numbers = part.numbers()
            is_whole &= len(numbers) == len(table) and (numbers.min(), numbers.max()) == (0, part.high - part.low)
            is_whole &= part.name not in TEXTS or (part.low, part.high + 1) == (0, len(json.loads(part.labels)))
    except (ValueError, TypeError, IndexError, OverflowError):
        return None
    return table if is_whole else None


def from_articles(domain_id: int, ids: Collection[int], names: set[str]) -> ColumnTable:
    own = sorted(names - {"sources", "tones"})
    read = [_DERIVED.get(name, name) for name in own]
    headline = [_HEADLINE] if "family" in names else []
    # The domain is tested here and not in SQL, where it would tempt the planner to walk all of its articles.
    found = Article.objects.filter(pk__in=id_list(ids)).order_by("pk").values_list(*read, *headline, "domain")
    rows = [row for row in found if row[-1] == domain_id]
    fields: dict[str, Sequence[Any]] = {name: [row[place] for row in rows] for place, name in enumerate(own)}
    if headline:
        families = map(family_of, fields["id"], (row[-2] for row in rows), fields["family"])
        fields["family"] = [one if isinstance(one, int) else hashed(repr(one)) for one in families]
    if "in_thread" in names:
        fields["in_thread"] = list(map(bool, fields["in_thread"]))
    if "sources" in names:
        sources: dict[int, dict[str, None]] = defaultdict(dict)
        sightings = Sighting.objects.filter(article__in=id_list(ids)).values_list("pk", "article", "source")
        for _, article, source in sorted(sightings):
            sources[article][str(source)] = None
        fields["sources"] = [" ".join(sources[pk]) for pk in fields["id"]]
    if "tones" in names:
        tones = defaultdict(list)
        stored = Tone.objects.filter(article__in=id_list(ids)).values_list("article", "brand", "label", "origin")
        for article, *tone in sorted(stored):
            tones[article].append(":".join(tone))
        fields["tones"] = [" ".join(tones[pk]) for pk in fields["id"]]
    return ColumnTable.of(fields)


def _by_block(domain_id: int, article_ids: Iterable[int]) -> Iterator[tuple[QuerySet[Column], list[int]]]:
    """New articles have the highest ids, and go to the last block."""
    if ids := sorted(set(article_ids)):
        clear_request_cache()
        stored = Column.objects.filter(domain=domain_id)
        starts = sorted(stored.filter(name="id").values_list("block", flat=True)) or [0]
        for start, members in groupby(ids, lambda pk: starts[max(bisect_right(starts, pk) - 1, 0)]):
            yield stored.filter(block=start), list(members)


def _store(domain_id: int, block: QuerySet[Column], table: ColumnTable) -> None:
    block.filter(name__in=list(table.arrays)).delete()
    parts = (table.take(slice(first, first + BLOCK_SIZE)) for first in range(0, len(table), BLOCK_SIZE))
    rows = [(domain_id, *pack(part, name)) for part in parts for name in table.arrays]
    insert_rows(Column, ["domain", *Packed._fields], rows)


def _joined(first: ColumnTable, second: ColumnTable) -> ColumnTable:
    arrays = {
        name: np.concatenate([first[name], second[name] + len(first.labels.get(name, ()))]) for name in first.arrays
    }
    labels = {name: [*first.labels[name], *second.labels[name]] for name in first.labels}
    return ColumnTable(arrays, labels).take(np.argsort(arrays["id"]))


def _blocks(domain_id: int, spans: Mapping[str, tuple[int, int]]) -> QuerySet[Column]:
    stored = blocks = Column.objects.filter(domain=domain_id)
    for name, (low, high) in spans.items():
        blocks = blocks.filter(block__in=stored.filter(name=name, low__lte=high, high__gte=low).values("block"))
    return blocks


def _read(blocks: QuerySet[Column], names: set[str]) -> ColumnTable:
    return unpack(_fetch(blocks, names))


def _fetch(blocks: QuerySet[Column], names: set[str]) -> dict[str, list[Packed]]:
    parts: dict[str, list[Packed]] = {name: [] for name in names}
    for row in sorted(binary_rows(blocks.filter(name__in=names).values_list(*Packed._fields))):
        parts[row[0]].append(Packed(*row))
    return parts


def _width(low: int, high: int) -> str:
    span = high - low
    return "<u1" if span < 1 << 8 else "<u2" if span < 1 << 16 else "<u4" if span < 1 << 32 else "<u8"


def pack(table: ColumnTable, name: str) -> Packed:
    numbers, labels = table[name].astype(np.int64), ""
    if name in TEXTS:
        used, places = np.unique(numbers, return_inverse=True)
        texts = [table.labels[name][number] for number in used]
        distinct = {text: place for place, text in enumerate(dict.fromkeys(texts))}
        numbers, labels = np.array([distinct[text] for text in texts])[places], json.dumps(list(distinct))
    low, high = int(numbers.min()), int(numbers.max())
    return Packed(name, int(table.ids[0]), low, high, labels, (numbers - low).astype(_width(low, high)).tobytes())


def unpack(parts: Mapping[str, list[Packed]]) -> ColumnTable:
    arrays, labels = {}, {}
    for name, packed in parts.items():
        if name in TEXTS:
            arrays[name], labels[name] = _unpack_texts(packed)
        else:
            arrays[name] = _unpack_numbers(packed)
    return ColumnTable(arrays, labels)


def _unpack_numbers(parts: list[Packed]) -> Numbers:
    """Memory is most of the cost, so the array is as narrow as it can be, and is written once."""
    reach = max((max(part.high, -part.low) for part in parts), default=0)
    kind: Any = np.int8 if reach < 1 << 6 else np.int32 if reach < 1 << 30 else np.int64
    offsets = [part.numbers() for part in parts]
    whole, end = np.empty(sum(map(len, offsets)), kind), 0
    for part, numbers in zip(parts, offsets, strict=True):
        start, end = end, end + len(numbers)
        np.add(numbers, part.low, out=whole[start:end], dtype=kind, casting="unsafe")
    return whole


def _unpack_texts(parts: list[Packed]) -> tuple[Numbers, list[str]]:
    places: dict[str, int] = {}
    translations = {
        labels: [places.setdefault(text, len(places)) for text in json.loads(labels)]
        for labels in dict.fromkeys(part.labels for part in parts)
    }
    if len(places) <= 256:  # As it nearly always is, and bytes are translated several times as fast.
        tables = {labels: bytes(own).ljust(256) for labels, own in translations.items()}
        joined = b"".join(bytes(part.data).translate(tables[part.labels]) for part in parts)
        return np.frombuffer(joined, np.uint8), list(places)
    return np.concatenate([np.take(translations[part.labels], part.numbers()) for part in parts]), list(places)
