"""The one way in. Uploads, commands, polls and pushes all hand their rows to `ingest`."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from datetime import tzinfo

from django.utils import timezone

from socialminer.corpus import lists
from socialminer.corpus.admission import admit
from socialminer.corpus.articles import create_articles, rewrite_articles
from socialminer.corpus.bulk import chunks, insert_rows, reserve_ids, update_rows
from socialminer.corpus.changes import Change, changing
from socialminer.corpus.connecting import connect
from socialminer.corpus.identity import Arrival, group, known_keys, merge
from socialminer.corpus.models import Article, ArticleKey, Batch, Sighting, SkippedRow
from socialminer.corpus.sightings import Seen, day_of
from socialminer.mining.text.language import detect_languages
from socialminer.mining.text.titles import tidy_title
from socialminer.sources.records import Citation, ListedOutlet, Record, Remark, Row, Skipped

Guard = Callable[[], AbstractContextManager[object]]

# One transaction's worth: large enough to be fast, short enough not to hold up SQLite's other writers.
CHUNK_ROWS = 4000
_ACCOUNT = ("added", "duplicates", "skipped", "undated", "first_day", "last_day", "holds", "changed", "notes")


def ingest(batch: Batch, rows: Iterable[Row], guard: Guard = nullcontext, chunk_rows: int = 0) -> None:
    """Store the rows and add them to the batch's account.

    It may be called again with more rows for the same batch. Each chunk is stored whole or not at all, inside `guard`.
    """
    ingest_together([(batch, rows)], guard, chunk_rows)


def ingest_together(
    batches: Iterable[tuple[Batch, Iterable[Row]]], guard: Guard = nullcontext, chunk_rows: int = 0
) -> None:
    """`ingest` for many small batches of one domain, which then share their transactions."""
    for chunk in chunks(((batch, row) for batch, rows in batches for row in rows), chunk_rows or CHUNK_ROWS):
        arrivals = _prepare([(batch, row) for batch, row in chunk if isinstance(row, Record)])
        involved = {batch.pk: batch for batch, _ in chunk}
        with guard(), changing(chunk[0][0].source.domain) as change:
            for account in Batch.objects.filter(pk__in=involved).values("id", *_ACCOUNT):
                vars(involved[account["id"]]).update(account)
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
        record = replace(record, title=tidy_title(record.title), language=record.language or next(languages))
        seen = Seen.of(record, batch.source_id, batch.source.filtered)
        identity = seen.identity()
        arrivals.append(Arrival(batch, seen, identity, [*identity, *seen.local_keys()]))
    return arrivals


def _store_articles(change: Change, arrivals: list[Arrival]) -> None:
    if not arrivals:
        return
    known = known_keys(change, {key for arrival in arrivals for key in arrival.keys})
    groups, zone = group(arrivals, known), change.domain.zone
    fresh_ids = iter(reserve_ids(Article, sum(not stored for stored, _ in groups)))

    new: dict[int, list[Arrival]] = {}
    old: dict[int, list[Arrival]] = {}
    rewritten: set[int] = set()
    article_of: dict[int, int] = {}
    for stored, members in groups:
        pk = min(stored) if stored else next(fresh_ids)
        if len(stored) > 1:
            merge(change, pk, stored - {pk})
            rewritten.add(pk)
        (old if stored else new)[pk] = _distinct(members)
        for arrival in members:
            _count(arrival, zone, is_new=not stored and arrival is members[0])
            for key in arrival.keys:
                article_of.setdefault(key, pk)

    create_articles(change, {pk: [arrival.seen for arrival in members] for pk, members in new.items()})
    rewritten |= _add_sightings(new, old)
    new_keys = {key: pk for key, pk in article_of.items() if key not in known}
    insert_rows(
        ArticleKey, ["domain", "key", "article"], [(change.domain.pk, *pair) for pair in sorted(new_keys.items())]
    )
    rewrite_articles(change, rewritten)
    connect(change, [*new, *rewritten], new_keys)


def _store_other_rows(change: Change, batch: Batch, rows: Sequence[Row]) -> None:
    batch.notes = list(dict.fromkeys([*batch.notes, *(row.text for row in rows if isinstance(row, Remark))]))
    rows = [row for row in rows if not isinstance(row, Remark)]
    citations = {number: row for number, row in enumerate(rows, batch.read + 1) if isinstance(row, Citation)}
    lists.store_outlets(change, batch, [row for row in rows if isinstance(row, ListedOutlet)])
    skipped = lists.store_citations(change, batch, citations) + [row for row in rows if isinstance(row, Skipped)]
    notes = [(batch.pk, row.row, row.reason, row.content) for row in skipped]
    insert_rows(SkippedRow, ["batch", "row", "reason", "content"], notes)
    batch.skipped += len(skipped)


def _count(arrival: Arrival, zone: tzinfo, *, is_new: bool) -> None:
    """A batch covers the days of its duplicates too."""
    batch, day = arrival.batch, day_of(arrival.seen.record.published, zone)
    batch.added += is_new
    batch.duplicates += not is_new
    batch.undated += is_new and day is None
    if day:
        batch.first_day, batch.last_day = min(day, batch.first_day or day), max(day, batch.last_day or day)


def _distinct(arrivals: list[Arrival]) -> list[Arrival]:
    """Where a source says the same thing twice, the one with more engagement."""
    kept: dict[tuple[int, int], Arrival] = {}
    for arrival in arrivals:
        said = (arrival.seen.source_id, arrival.seen.digest)
        if said not in kept or _is_more(arrival.seen.engagement, kept[said].seen.engagement):
            kept[said] = arrival
    return list(kept.values())


def _is_more(engagement: int | None, before: int | None) -> bool:
    return engagement is not None and (before is None or engagement > before)


def _add_sightings(new: dict[int, list[Arrival]], old: dict[int, list[Arrival]]) -> set[int]:
    """Returns the stored articles of which something new was said."""
    rows = Sighting.objects.filter(article__in=old).values_list("article", "source", "digest", "pk", "engagement")
    said = {row[:3]: row[3:] for row in rows}
    added, busier, changed = [], [], set()
    for pk, arrivals in (new | old).items():
        for arrival in arrivals:
            seen = arrival.seen
            before = said.get((pk, seen.source_id, seen.digest))
            if before is None:
                added.append((pk, seen.source_id, arrival.batch.pk, seen.digest, seen.engagement, seen.stored))
            elif _is_more(seen.engagement, before[1]):
                busier.append((seen.engagement, before[0]))
            else:
                continue
            changed.add(pk)
    insert_rows(Sighting, ["article", "source", "batch", "digest", "engagement", "record"], added)
    update_rows(Sighting, ["engagement"], busier)
    return changed - new.keys()
