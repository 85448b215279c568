"""Writing an article: what each source said of it, and the row, body, links and index entry settled from that."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from socialminer.corpus.changes import Change
from socialminer.corpus.db import chunks, id_list, insert_rows, update_rows
from socialminer.corpus.ingest import keys
from socialminer.corpus.ingest.authors_and_outlets import author_ids, byline_key, channel_of, outlet_ids, outlet_key
from socialminer.corpus.ingest.identity import Arrival
from socialminer.corpus.ingest.sightings import (
    SettledArticle,
    SightingData,
    as_moment,
    day_of,
    settle,
    stored_sightings,
)
from socialminer.corpus.models import Article, Body, Domain, Link, Sighting, Source
from socialminer.corpus.select import index
from socialminer.corpus.select.mentions import keeps
from socialminer.mining.query.matcher import Candidate
from socialminer.mining.query.parser import parse
from socialminer.mining.text.titles import copy_key

LEAD_LENGTH = 400

_COLUMNS = (
    *("domain", "revision", "external_id", "title", "lead", "url", "address", "published", "day", "day_only"),
    *("date_origin", "outlet", "author", "channel", "language", "country", "engagement", "copy_key", "headline_only"),
    *("vendor_sentiment", "rating", "is_reply", "imported", "matched_by_source", "mention", "rejected", "withdrawn"),
)

ByArticle = Mapping[int, Sequence[Arrival]]

_SIGHTING_COLUMNS = ["article", "source", "batch", "digest", "engagement", "record", "row", "revised"]


def create_articles(change: Change, sightings: Mapping[int, Sequence[SightingData]]) -> None:
    """`sightings` is keyed by reserved ids."""
    settled = {pk: settle(seen) for pk, seen in sightings.items()}
    insert_rows(Article, [*_COLUMNS, "id"], _rows(change, settled))
    _write_parts(change.domain, settled)


def rewrite_articles(change: Change, ids: Iterable[int]) -> None:
    """Settle stored articles again, after their sightings have changed."""
    for chunk in chunks(ids):
        change.include_ids(chunk)
        settled = {pk: settle(seen) for pk, seen in stored_sightings(chunk).items()}
        update_rows(Article, _COLUMNS, _rows(change, settled))
        Body.objects.filter(article__in=chunk).delete()
        Link.objects.filter(source__in=chunk, listed_in=None).delete()
        _write_parts(change.domain, settled)


def _rows(change: Change, settled: Mapping[int, SettledArticle]) -> list[tuple]:
    domain, zone = change.domain, change.domain.zone
    query = parse(domain.query_text) if domain.query_text else None
    channels = {pk: channel_of(one.record, one.outlet) for pk, one in settled.items()}
    bylines = {pk: (byline_key(one.record, one.outlet), one.record.author) for pk, one in settled.items()}
    authors = author_ids(domain, bylines.values())
    outlets = outlet_ids(domain, (one.outlet for one in settled.values() if one.outlet))

    rows = []
    for pk, one in settled.items():
        record, outlet, when = one.record, one.outlet, one.record.published
        lead = record.text[:LEAD_LENGTH]
        is_reply = any(kind != Link.Kind.CITES for kind, _, _ in one.references)
        copy = "" if is_reply else copy_key(record.title or lead, outlet.name if outlet else "")
        candidate = Candidate(record.title, record.text, outlet.host if outlet else "", record.author, record.language)
        mention = one.imported or query is None or keeps(query, candidate, record.matched_by_source)
        rows.append(
            (
                domain.pk,
                change.revision,
                record.local_id or record.vendor_id,
                record.title,
                lead,
                record.url,
                one.address,
                as_moment(when) if when else None,
                day_of(when, zone),
                when is not None and not isinstance(when, datetime),
                record.date_origin.value if when else "",
                outlets[outlet_key(outlet)] if outlet else None,
                authors.get(bylines[pk][0]),
                channels[pk],
                record.language,
                record.country,
                record.engagement,
                keys.hashed("copy", copy) if copy else None,
                record.headline_only,
                record.sentiment,
                record.rating,
                is_reply,
                one.imported,
                record.matched_by_source,
                mention,
                record.rejected,
                False,
                pk,
            )
        )
    return rows


def _write_parts(domain: Domain, settled: Mapping[int, SettledArticle]) -> None:
    insert_rows(Body, ["article", "text"], [(pk, one.record.text) for pk, one in settled.items() if one.record.text])
    links = [(domain.pk, pk, *reference) for pk, one in settled.items() for reference in one.references]
    insert_rows(Link, ["domain", "source", "kind", "target_key", "url"], links)
    index.write(domain.pk, [(pk, one.record.title, one.record.text) for pk, one in settled.items()])


def distinct(arrivals: Sequence[Arrival]) -> Sequence[Arrival]:
    """Where a source says the same thing twice, the one with more engagement."""
    if len(arrivals) == 1:
        return arrivals
    kept: dict[tuple[int, int, bool], Arrival] = {}
    for arrival in arrivals:
        said = (arrival.seen.source_id, arrival.seen.digest, arrival.batch is None)
        if said not in kept or _is_more(arrival.seen.engagement, kept[said].seen.engagement):
            kept[said] = arrival
    return list(kept.values())


def record_sightings(new: ByArticle, old: ByArticle) -> set[int]:
    """Returns the stored articles of which something new was said."""
    everything = {**new, **old}
    stored = [(pk, one) for pk, arrivals in everything.items() for one in arrivals if one.batch is None]
    moved = [(pk, one.seen.digest, one.seen.stored, one.sighting) for pk, one in stored]
    update_rows(Sighting, ["article", "digest", "record"], moved)
    _drop_corrected_entries(old)

    rows = Sighting.objects.filter(article__in=id_list(old)) if old else Sighting.objects.none()
    columns = ("article", "source", "digest", "batch__reading", "pk", "engagement")
    said = {row[:4]: row[4:] for row in rows.values_list(*columns)}
    outdated = {one.sighting for arrivals in everything.values() for one in arrivals if one.batch and one.sighting}
    added, replaced, busier, changed = [], [], [], set()
    for pk, arrivals in everything.items():
        for arrival in distinct(arrivals):
            if not (batch := arrival.batch):
                continue
            seen = arrival.seen
            row = (pk, seen.source_id, batch.pk, seen.digest, seen.engagement, seen.stored, arrival.row, seen.revised)
            if before := said.get((pk, seen.source_id, seen.digest, batch.reading)):
                if not _is_more(seen.engagement, before[1]):
                    continue
                busier.append((seen.engagement, before[0]))
            elif arrival.sighting:
                replaced.append((*row, arrival.sighting))
                outdated.remove(arrival.sighting)
            else:
                added.append(row)
            changed.add(pk)
    insert_rows(Sighting, _SIGHTING_COLUMNS, added)
    update_rows(Sighting, _SIGHTING_COLUMNS, replaced)
    update_rows(Sighting, ["engagement"], busier)
    if outdated:
        Sighting.objects.filter(pk__in=id_list(outdated)).delete()
    return changed - new.keys()


def _drop_corrected_entries(old: ByArticle) -> None:
    """An entry that its feed now words differently replaces all that the feed said before, but for an earlier date."""
    entries = [(pk, arrival) for pk, arrivals in old.items() for arrival in arrivals if _is_entry(arrival)]
    stored = stored_sightings([pk for pk, _ in entries])
    dropped = []
    for pk, arrival in entries:
        earlier = [seen for seen in stored[pk] if seen.source_id == arrival.seen.source_id]
        listed = [seen for seen in earlier if not seen.record.from_page]
        if not (arrival.batch and listed) or _wording(arrival.seen) in map(_wording, listed):
            continue
        dates = [seen.record.published for seen in (*listed, arrival.seen) if seen.record.published]
        arrival.seen = arrival.seen.amended(published=min(dates, key=as_moment, default=None))
        arrival.seen.revised = True
        arrival.batch.changed += 1
        dropped += [seen.pk for seen in earlier if seen.pk]
    if dropped:
        Sighting.objects.filter(pk__in=id_list(dropped)).delete()


def _is_entry(arrival: Arrival) -> bool:
    return bool(arrival.batch and arrival.batch.source.kind == Source.FEED and not arrival.seen.record.from_page)


def _wording(seen: SightingData) -> tuple[str, str, str]:
    return seen.record.title, seen.record.text, seen.record.author


def _is_more(engagement: int | None, before: int | None) -> bool:
    return engagement is not None and (before is None or engagement > before)
