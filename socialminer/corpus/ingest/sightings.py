"""What the sources said of an article, and the one account that is settled from it, whatever the order of arrival."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from datetime import UTC, date, datetime, time, tzinfo
from operator import attrgetter
from typing import Any

from socialminer.corpus.db import id_list
from socialminer.corpus.ingest import keys
from socialminer.corpus.ingest.authors_and_outlets import are_strangers, preference
from socialminer.corpus.models import Link, Sighting
from socialminer.sources.outlets import OutletRef, outlet_of
from socialminer.sources.records import DateOrigin, Record

_STORED = [field for field in fields(Record) if field.name != "engagement"]
# The digests of stored sightings depend on their keys, so a key outlives the name of its field.
_KEYS = {field.name: field.name for field in _STORED} | {"url_is_shared": "borrowed_url"}
_FIELDS = {key: name for name, key in _KEYS.items()}  # A stored sighting may have keys that are no longer read.
_stored_values = attrgetter(*(field.name for field in _STORED))
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=lambda when: when.isoformat()).encode
_NEVER = datetime.max.replace(tzinfo=UTC)


@dataclass(slots=True)
class SightingData:
    """A sighting in memory."""

    record: Record
    source_id: int
    filtered: bool
    engagement: int | None
    stored: str
    digest: int
    outlet: OutletRef | None
    address: int | None
    pk: int | None = None
    revised: bool = False

    @classmethod
    def of(cls, record: Record, source_id: int, filtered: bool) -> "SightingData":
        pairs = zip(_STORED, _stored_values(record), strict=True)
        stored = _encode({_KEYS[field.name]: value for field, value in pairs if value != field.default})
        outlet = outlet_of(record.url, record.site, record.outlet_url)
        address = keys.address_key(record)
        return cls(record, source_id, filtered, record.engagement, stored, keys.hashed(stored), outlet, address)

    def amended(self, **fields: Any) -> "SightingData":
        amended = SightingData.of(replace(self.record, **fields), self.source_id, self.filtered)
        return replace(amended, pk=self.pk, revised=self.revised)

    def identity(self) -> list[int]:
        return keys.identity_keys(self.record, self.address, self.outlet, self.source_id)

    def local_keys(self) -> list[int]:
        """Keys by which replies may name it, but which never make two articles one."""
        return [keys.local_key(self.source_id, self.record.local_id)] if self.record.local_id else []

    def references(self) -> Iterable[tuple[int, int, str]]:
        """The kind, target key and URL of each link that it makes."""
        record = self.record
        for url in record.links:
            if (key := keys.url_key(url)) is not None and key != self.address:
                yield Link.Kind.CITES.value, key, url
        if record.parent or record.thread:
            for kind, name in keys.answered(record):
                if (key := keys.reference_key(record, name, self.source_id)) is not None:
                    yield kind.value, key, ""


def read_record(stored: str, engagement: int | None = None) -> Record:
    """The Record that a Sighting row holds."""
    values = {_FIELDS[key]: value for key, value in json.loads(stored).items() if key in _FIELDS}
    if when := values.get("published"):
        values["published"] = datetime.fromisoformat(when) if "T" in when else date.fromisoformat(when)
    values["date_origin"] = DateOrigin(values.get("date_origin", DateOrigin.FILE))
    values |= {name: tuple(value) for name, value in values.items() if isinstance(value, list)}
    return Record(**values, engagement=engagement)


def stored_sightings(article_ids: Sequence[int]) -> dict[int, list[SightingData]]:
    sightings: dict[int, list[SightingData]] = defaultdict(list)
    rows = Sighting.objects.filter(article__in=id_list(article_ids)) if article_ids else Sighting.objects.none()
    columns = ("article", "source", "source__filtered", "record", "engagement", "pk", "revised")
    for article, source, filtered, stored, engagement, pk, revised in rows.values_list(*columns):
        seen = SightingData.of(read_record(stored, engagement), source, filtered)
        seen.pk, seen.revised = pk, revised
        sightings[article].append(seen)
    return sightings


def as_moment(when: datetime | date) -> datetime:
    return when if isinstance(when, datetime) else datetime.combine(when, time.min, UTC)


def day_of(when: datetime | date | None, zone: tzinfo) -> date | None:
    return when.astimezone(zone).date() if isinstance(when, datetime) else when


@dataclass(slots=True)
class SettledArticle:
    record: Record
    outlet: OutletRef | None
    address: int | None
    imported: bool
    references: list[tuple[int, int, str]]


def settle(sightings: Sequence[SightingData]) -> SettledArticle:
    """Each field comes from the first sighting that has it: the outlet's own feed, then the earliest date."""
    if len(sightings) == 1:
        only = sightings[0]
        return SettledArticle(
            only.record, only.outlet, only.address, not only.filtered, _distinct_references(sightings)
        )
    ranked = sorted(sightings, key=precedence)
    records = [seen.record for seen in ranked]
    values: dict[str, Any] = {
        field.name: _first((getattr(record, field.name) for record in records), field.default) for field in _STORED
    }
    has_text = bool(values["text"])
    fullest = _fullest(ranked)
    values |= {
        "text": fullest.text,
        "rating": fullest.rating or values["rating"],
        # Nobody's name stands over another's words.
        "author": fullest.author if are_strangers(values["author"], fullest.author) else values["author"],
        "date_origin": _first((record.date_origin for record in records if record.published), DateOrigin.FILE),
        "engagement": max((seen.engagement for seen in ranked if seen.engagement is not None), default=None),
        "headline_only": values["headline_only"] and not has_text,
        "matched_by_source": values["matched_by_source"]
        and not any(record.text and not record.matched_by_source for record in records),
        # One source that found it valid outweighs those that did not.
        "rejected": values["rejected"] if all(record.rejected for record in records) else "",
    }
    return SettledArticle(
        Record(**values),
        _outlet(ranked),
        _first((seen.address for seen in ranked), None),
        any(not seen.filtered for seen in ranked),
        _distinct_references(ranked),
    )


def precedence(seen: SightingData) -> tuple[Any, ...]:
    record, when = seen.record, seen.record.published
    moment = as_moment(when).astimezone(UTC) if when else _NEVER
    # Within one day a real time beats a bare date, which would otherwise always look earliest.
    earliest = (moment.date(), not isinstance(when, datetime), moment)
    is_own = record.date_origin == DateOrigin.FEED
    return (bool(record.rejected), not seen.revised, not is_own, earliest, -len(record.text), seen.digest)


def _fullest(ranked: Sequence[SightingData]) -> Record:
    """Most sources give an excerpt. Once a feed has corrected its entry, what the others saw is out of date."""
    first = ranked[0]
    valid = [seen for seen in ranked if seen.record.rejected == first.record.rejected]
    if all(seen.record.local_id == first.record.local_id and keys.has_lasting_id(seen.record) for seen in valid):
        dated = [(as_moment(seen.record.published), seen.record) for seen in valid if seen.record.published]
        if len({when.date() for when, _ in dated}) > 1:  # A review that its writer has edited.
            return max(dated, key=lambda pair: pair[0])[1]
    current = [seen for seen in valid if seen.source_id == first.source_id] if first.revised else valid
    return max((seen.record for seen in current), key=lambda record: len(record.text))


def _outlet(ranked: Sequence[SightingData]) -> OutletRef | None:
    """The first that a source stated, else the first that an address implies; in its best spelling."""
    outlets = [seen.outlet for seen in sorted(ranked, key=lambda seen: not seen.record.outlet_url) if seen.outlet]
    spellings = (outlet for outlet in outlets if outlet.key == outlets[0].key)
    return min(spellings, key=lambda outlet: preference((outlet.name, outlet.host, outlet.url)), default=None)


def _first(values: Iterable[Any], default: Any) -> Any:
    return next(filter(None, values), default)


def _distinct_references(sightings: Sequence[SightingData]) -> list[tuple[int, int, str]]:
    found: dict[tuple[int, int], tuple[int, int, str]] = {}
    for seen in sightings:
        for reference in seen.references():
            found.setdefault(reference[:2], reference)
    return list(found.values())
