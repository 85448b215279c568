"""Writing an article's row, body, links and index entry from its sightings."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from socialminer.corpus import index, keys
from socialminer.corpus.bulk import chunks, insert_rows, update_rows
from socialminer.corpus.changes import Change
from socialminer.corpus.judging import keeps
from socialminer.corpus.models import Article, Body, Domain, Link
from socialminer.corpus.names import author_ids, byline_key, channel_of, outlet_ids, outlet_key
from socialminer.corpus.sightings import SettledArticle, SightingData, as_moment, day_of, settle, stored_sightings
from socialminer.mining.query.matcher import Candidate
from socialminer.mining.query.parser import parse
from socialminer.mining.text.titles import copy_key

LEAD_LENGTH = 400

_COLUMNS = (
    *("domain", "revision", "external_id", "title", "lead", "url", "address", "published", "day", "day_only"),
    *("date_origin", "outlet", "author", "channel", "language", "country", "engagement", "copy_key", "headline_only"),
    *("vendor_sentiment", "rating", "is_reply", "imported", "matched_by_source", "mention", "rejected", "withdrawn"),
)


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
