"""What a domain does not take in: articles past its retention, and those of erased authors."""

from socialminer.corpus.identity import Arrival
from socialminer.corpus.keys import person_key
from socialminer.corpus.models import Batch, Domain
from socialminer.corpus.names import author_key, channel_of
from socialminer.corpus.sightings import day_of
from socialminer.sources.records import Skipped


def admit(domain: Domain, arrivals: list[Arrival]) -> tuple[list[Arrival], list[tuple[Batch, Skipped]]]:
    """Nothing of a refused article is kept but the reason."""
    first_day, erased = domain.first_kept_day(), set(domain.tombstones.values_list("key", flat=True))
    if not (first_day or erased):
        return arrivals, []
    admitted, refused = [], []
    for arrival in arrivals:
        record = arrival.seen.record
        person = person_key(author_key(record.author, channel_of(record, arrival.seen.outlet)))
        day = day_of(record.published, domain.zone)
        if person in erased or not erased.isdisjoint(arrival.identity):
            refused.append((arrival.batch, Skipped(0, "Its author was erased from this domain.")))
        elif first_day and day and day < first_day:
            refused.append((arrival.batch, Skipped(0, "It is older than this domain keeps articles.")))
        else:
            admitted.append(arrival)
    return admitted, refused
