"""What a domain does not take in: articles past its retention, and those of erased authors."""

from itertools import chain

from socialminer.corpus.identity import Arrival
from socialminer.corpus.keys import person_key
from socialminer.corpus.models import Batch, Domain
from socialminer.corpus.names import author_key, channel_of
from socialminer.corpus.sightings import Seen, day_of
from socialminer.corpus.sql import id_list
from socialminer.sources.records import Skipped


def admit(domain: Domain, arrivals: list[Arrival]) -> tuple[list[Arrival], list[tuple[Batch, Skipped]]]:
    """Nothing of a refused article is kept but the reason."""
    first_day = domain.first_kept_day()
    if not (first_day or domain.tombstones.exists()):
        return arrivals, []
    keys = [[_person(arrival.seen), *arrival.identity] for arrival in arrivals]
    erased = set(domain.tombstones.filter(key__in=id_list(chain(*keys))).values_list("key", flat=True))
    admitted, refused = [], []
    for arrival, its_keys in zip(arrivals, keys, strict=True):
        day = day_of(arrival.seen.record.published, domain.zone)
        if not erased.isdisjoint(its_keys):
            refused.append((arrival.batch, Skipped(0, "Its author was erased from this domain.")))
        elif first_day and day and day < first_day:
            refused.append((arrival.batch, Skipped(0, "It is older than this domain keeps articles.")))
        else:
            admitted.append(arrival)
    return admitted, refused


def _person(seen: Seen) -> int:
    return person_key(author_key(seen.record.author, channel_of(seen.record, seen.outlet)))
