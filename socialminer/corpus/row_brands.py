"""Crediting the rows of a file to the brands that a column of it names."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from django.db.models import Count, F

from socialminer.corpus.brands import Brand
from socialminer.corpus.changes import changing
from socialminer.corpus.db import chunks, insert_rows
from socialminer.corpus.ingest.sightings import read_record
from socialminer.corpus.models import Domain, RowBrand, Sighting
from socialminer.jobs.leases import Assignment


def credit_rows(assignment: Assignment, domain: Domain, kinds: Sequence[str], brands: Sequence[Brand]) -> None:
    """Bring the credits in line with the rows of these kinds of source, and with the brands."""
    rows = RowBrand.objects.filter(source__domain=domain)
    with assignment.publishing(), changing(domain) as change:
        change.happened = rows.exclude(digest=F("sighting__digest")).delete()[0] > 0
    sightings = Sighting.objects.filter(source__in=domain.sources.filter(kind__in=kinds), row_brand=None)
    for chunk in chunks(list(sightings.filter(record__contains='"brand":').values_list("pk", flat=True))):
        with assignment.publishing(), changing(domain):
            stored = sightings.filter(pk__in=chunk).values_list("pk", "source", "digest", "record")
            new = [(pk, source, digest, read_record(record).brand, "") for pk, source, digest, record in stored]
            insert_rows(RowBrand, ["sighting", "source", "digest", "name", "brand"], new)
    for name, before in set(rows.values_list("name", "brand").distinct()):
        if (key := _key_for(name, brands)) != before:
            with assignment.publishing(), changing(domain) as change:
                rows.filter(name=name).update(brand=key)
                change.happened = True


def credits_by_source(domain: Domain) -> dict[int, Counter[str]]:
    """How many rows go to each brand's key. Under the empty key are those that name some other company."""
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    rows = RowBrand.objects.filter(source__domain=domain).values_list("source", "brand").annotate(Count("pk"))
    for source, key, count in rows:
        counts[source][key] = count
    return counts


def _key_for(name: str, brands: Sequence[Brand]) -> str:
    namesakes = [brand for brand in brands if brand.name.casefold() == name.casefold()]
    named = namesakes or [brand for brand in brands if brand.is_named_in(name)]
    return named[0].key if len(named) == 1 and named[0].is_named else ""
