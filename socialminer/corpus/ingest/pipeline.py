"""The one way in. Uploads, commands, polls and pushes all hand their rows to `ingest`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from datetime import tzinfo
from itertools import chain

from django.db.models import Min
from django.utils import timezone

from socialminer.corpus.changes import Change, changing
from socialminer.corpus.db import chunks, id_list, insert_rows, reserve_ids, update_rows
from socialminer.corpus.ingest import links
from socialminer.corpus.ingest.authors_and_outlets import byline_key, unscoped
from socialminer.corpus.ingest.identity import Arrival, ArrivalGroup, identify, merge
from socialminer.corpus.ingest.keys import is_review, may_share_address, namesake_key, person_key, row_key
from socialminer.corpus.ingest.links import connect
from socialminer.corpus.ingest.sightings import SightingData, day_of
from socialminer.corpus.ingest.storing import create_articles, distinct, record_sightings, rewrite_articles
from socialminer.corpus.models import Article, ArticleKey, Batch, Domain, Sighting, SkippedRow, Source
from socialminer.mining.text.language import detect_languages
from socialminer.mining.text.titles import copy_key
from socialminer.sources.records import Citation, ListedOutlet, Record, Remark, Row, Skipped

Guard = Callable[[], AbstractContextManager[object]]

# One transaction's worth: large enough to be fast, short enough not to hold up SQLite's other writers.
CHUNK_ROWS = 4000
_ACCOUNT = ("added", "duplicates", "skipped", "undated", "first_day", "last_day", "holds", "changed", "notes")


def ingest(
    batch: Batch,
    rows: Iterable[Row],
    guard: Guard = nullcontext,
    chunk_rows: int = 0,
    replacing: Mapping[int, int] | None = None,
) -> None:
    """Store the rows and add them to the batch's account.

    It may be called again with more rows for the same batch. Each chunk is stored whole or not at all, inside `guard`.
    `replacing` has, by a row's place in the batch, the stored sighting that the row corrects.
    """
    ingest_together([(batch, rows)], guard, chunk_rows, replacing)


def ingest_together(
    batches: Iterable[tuple[Batch, Iterable[Row]]],
    guard: Guard = nullcontext,
    chunk_rows: int = 0,
    replacing: Mapping[int, int] | None = None,
) -> None:
    """`ingest` for many small batches of one domain, which then share their transactions."""
    for chunk in chunks(((batch, row) for batch, rows in batches for row in rows), chunk_rows or CHUNK_ROWS):
        arrivals = _prepare([(batch, row) for batch, row in chunk if isinstance(row, Record)])
        involved = {batch.pk: batch for batch, _ in chunk}
        with guard(), changing(chunk[0][0].source.domain) as change:
            for account in Batch.objects.filter(pk__in=involved).values("id", *_ACCOUNT):
                vars(involved[account["id"]]).update(account)
            _number(chunk, arrivals, replacing or {})
            admitted, refused = admit(change.domain, arrivals)
            _store_articles(change, admitted)
            others: dict[Batch, list[Row]] = defaultdict(list)
            for batch, row in (*chunk, *refused):
                if not isinstance(row, Record):
                    others[batch].append(row)
            for batch, rows in others.items():
                _store_other_rows(change, batch, rows)
            accounts = [(*(getattr(batch, name) for name in _ACCOUNT), pk) for pk, batch in involved.items()]
            update_rows(Batch, _ACCOUNT, accounts)


def finish_batch(batch: Batch, error: str = "") -> None:
    batch.finished_at, batch.error = timezone.now(), error
    batch.save(update_fields=["finished_at", "error"])


def _prepare(records: Sequence[tuple[Batch, Record]]) -> list[Arrival]:
    """The slow part, which needs no transaction."""
    unknown = [f"{record.title} {record.text[:300]}" for _, record in records if not record.language]
    languages = iter(detect_languages(unknown))
    arrivals = []
    for batch, record in records:
        record = record if record.language else replace(record, language=next(languages))
        arrivals.append(Arrival(SightingData.of(record, batch.source_id, batch.source.filtered), batch))
    return arrivals


def _number(chunk: list[tuple[Batch, Row]], arrivals: list[Arrival], replacing: Mapping[int, int]) -> None:
    """Give each arrival its place in its batch, and the sighting that it replaces."""
    before: Counter[int] = Counter()
    waiting = iter(arrivals)
    for batch, row in chunk:
        if isinstance(row, Record):
            next(waiting).row = batch.read + before[batch.pk]
        before[batch.pk] += not isinstance(row, Remark)
    if wanted := {replacing[arrival.row]: arrival for arrival in arrivals if arrival.row in replacing}:
        for pk, article in Sighting.objects.filter(pk__in=id_list(wanted)).values_list("pk", "article"):
            wanted[pk].sighting, wanted[pk].article = pk, article


def _store_articles(change: Change, arrivals: list[Arrival]) -> None:
    if not arrivals:
        return
    groups, known = identify(change, arrivals)
    _count(groups, change.domain.zone)
    fresh_ids = iter(reserve_ids(Article, sum(not group.stored for group in groups)))

    new: dict[int, list[Arrival]] = {}
    old: dict[int, list[Arrival]] = {}
    rewritten: set[int] = set()
    reopened: set[int] = set()
    new_keys: dict[int, int] = {}
    for group in groups:
        pk = min(group.stored) if group.stored else next(fresh_ids)
        if len(group.stored) > 1:
            merge(change, pk, group.stored - {pk})
            rewritten.add(pk)
        (old if group.stored else new)[pk] = group.members
        for arrival in group.members:
            if arrival.article and group.stored:
                reopened.add(pk)
            for key in arrival.keys:
                if key not in known:
                    new_keys.setdefault(key, pk)

    create_articles(change, {pk: [arrival.seen for arrival in distinct(members)] for pk, members in new.items()})
    rewritten |= reopened | record_sightings(new, old)
    rows = [(change.domain.pk, *pair) for pair in sorted(new_keys.items())]
    insert_rows(ArticleKey, ["domain", "key", "article"], rows)
    rewrite_articles(change, rewritten)
    if reopened:
        Article.objects.filter(pk__in=id_list(reopened)).update(parent=None, thread=None)
    connect(change, [*new, *rewritten], new_keys)


def _store_other_rows(change: Change, batch: Batch, rows: Sequence[Row]) -> None:
    batch.notes = list(dict.fromkeys([*batch.notes, *(row.text for row in rows if isinstance(row, Remark))]))
    rows = [row for row in rows if not isinstance(row, Remark)]
    citations = {number: row for number, row in enumerate(rows, batch.read + 1) if isinstance(row, Citation)}
    links.store_outlets(change, batch, [row for row in rows if isinstance(row, ListedOutlet)])
    skipped = links.store_citations(change, batch, citations) + [row for row in rows if isinstance(row, Skipped)]
    notes = [(batch.pk, row.row, row.reason, row.content) for row in skipped]
    insert_rows(SkippedRow, ["batch", "row", "reason", "content"], notes)
    batch.skipped += len(skipped)


def _count(groups: list[ArrivalGroup], zone: tzinfo) -> None:
    """A row is added if nothing else had supplied its article. A batch covers the days of its duplicates too."""
    stored = {pk for group in groups for pk in group.stored}
    sightings = Sighting.objects.filter(article__in=id_list(stored)) if stored else Sighting.objects.none()
    first_sighting = dict(sightings.values_list("article").annotate(Min("pk")))
    for group in groups:
        first = min((first_sighting[pk] for pk in group.stored if pk in first_sighting), default=None)
        is_taken = False
        for arrival in group.members:
            if not (batch := arrival.batch):
                continue
            is_new = not is_taken and first in (None, arrival.sighting)
            is_taken |= is_new
            day = day_of(arrival.seen.record.published, zone)
            batch.added += is_new
            batch.duplicates += not is_new
            batch.undated += is_new and day is None
            if day:
                batch.first_day, batch.last_day = min(day, batch.first_day or day), max(day, batch.last_day or day)


def admit(domain: Domain, arrivals: list[Arrival]) -> tuple[list[Arrival], list[tuple[Batch, Skipped]]]:
    """Nothing of a refused article is kept but the reason."""
    first_day = domain.first_kept_day()
    if not (first_day or domain.tombstones.exists()):
        return arrivals, []
    keys = [_tombstones(arrival, arrival.batch.source) for arrival in arrivals if arrival.batch]
    erased = set(domain.tombstones.filter(key__in=id_list(chain(*keys))).values_list("key", flat=True))
    admitted, refused = [], []
    for arrival, its_keys in zip(arrivals, keys, strict=True):
        assert arrival.batch
        day = day_of(arrival.seen.record.published, domain.zone)
        if not erased.isdisjoint(its_keys):
            refused.append((arrival.batch, Skipped(0, "Its author was erased from this domain.")))
        elif first_day and day and day < first_day:
            refused.append((arrival.batch, Skipped(0, "It is older than this domain keeps articles.")))
        else:
            admitted.append(arrival)
    return admitted, refused


def _tombstones(arrival: Arrival, source: Source) -> list[int]:
    """Any of these keeps it out. The address of an erased review does not, since the next one is somebody else's."""
    seen, record = arrival.seen, arrival.seen.record
    author = byline_key(record, seen.outlet)
    is_among_others = author and may_share_address(record, seen.outlet) and not copy_key(record.title)
    passes = seen.address if is_among_others or is_review(record, seen.outlet) else None
    keys = [key for key in arrival.identity if key != passes]
    if source.kind == Source.FILE:
        keys.append(row_key(source.key, arrival.row))
    return [*keys, person_key(author), namesake_key(unscoped(author))] if author else keys
