"""Storing what each source said of an article: once, and for a feed only in its latest version."""

from collections.abc import Mapping, Sequence

from socialminer.corpus.bulk import insert_rows, update_rows
from socialminer.corpus.identity import Arrival
from socialminer.corpus.models import Sighting, Source
from socialminer.corpus.sightings import SightingData, as_moment, stored_sightings
from socialminer.corpus.sql import id_list

ByArticle = Mapping[int, Sequence[Arrival]]

_COLUMNS = ["article", "source", "batch", "digest", "engagement", "record", "row", "revised"]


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
    insert_rows(Sighting, _COLUMNS, added)
    update_rows(Sighting, _COLUMNS, replaced)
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
