"""What a domain does not take in: articles past its retention, and those of erased authors."""

from itertools import chain

from socialminer.corpus.identity import Arrival
from socialminer.corpus.keys import may_share_address, namesake_key, person_key
from socialminer.corpus.models import Batch, Domain
from socialminer.corpus.names import byline_key, unscoped
from socialminer.corpus.sightings import day_of
from socialminer.corpus.sql import id_list
from socialminer.mining.text.titles import copy_key
from socialminer.sources.records import Skipped


def admit(domain: Domain, arrivals: list[Arrival]) -> tuple[list[Arrival], list[tuple[Batch, Skipped]]]:
    """Nothing of a refused article is kept but the reason."""
    first_day = domain.first_kept_day()
    if not (first_day or domain.tombstones.exists()):
        return arrivals, []
    keys = [_tombstones(arrival) for arrival in arrivals]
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


def _tombstones(arrival: Arrival) -> list[int]:
    """Any of these keeps it out. An erased review's address does not, where somebody else has signed the next one."""
    seen = arrival.seen
    author = byline_key(seen.record, seen.outlet)
    if not author:
        return arrival.identity
    is_shared = may_share_address(seen.record, seen.outlet) and not copy_key(seen.record.title)
    names = [key for key in arrival.identity if not (is_shared and key == seen.address)]
    return [person_key(author), namesake_key(unscoped(author)), *names]
