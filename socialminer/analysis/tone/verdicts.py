"""Which label counts for a brand: the analyst's, else the writer's stars, else a vendor's, else the rater's."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q

from socialminer.analysis.tone.models import Judgement, Rating
from socialminer.corpus.brands import Brand, brands_by_source, brands_of, credited_rows
from socialminer.corpus.db import id_list
from socialminer.corpus.ingest.sightings import read_record
from socialminer.corpus.models import Article, Domain, Sighting, Tone
from socialminer.corpus.select import columns
from socialminer.corpus.select.selection import Selection


class Given(NamedTuple):
    """The labels that came with an article."""

    stars: str = ""
    vendor: str = ""

    @staticmethod
    def of(rating: float | None, vendor: str) -> "Given":
        stars = "" if rating is None else "positive" if rating >= 4 else "negative" if rating <= 2 else "neutral"
        return Given(stars, vendor)


class Verdict(NamedTuple):
    is_about: bool  # If not, an analyst's label is still shown on it, but is in no figure of opinion.
    analyst: str | None  # Empty if they found that it cannot be rated.
    stars: str
    vendor: str
    rater: str

    @property
    def automatic(self) -> str:
        return self.stars or self.vendor or self.rater

    @property
    def label(self) -> str:
        return self.automatic if self.analyst is None else self.analyst

    @property
    def origin(self) -> str:
        if self.analyst is not None:
            return "analyst"
        return "stars" if self.stars else "vendor" if self.vendor else "rater"


def articles_about(domain: Domain, brand: Brand, ids: Collection[int]) -> set[int]:
    return set(Selection(domain, brand=brand.key, ids=tuple(ids)).table().ids.tolist()) if ids else set()


def verdicts(domain: Domain, ids: Collection[int]) -> dict[Brand, dict[int, Verdict]]:
    """For each brand, on those of the articles that are about it or were judged for it."""
    members = {brand: articles_about(domain, brand, ids) for brand in brands_of(domain)}
    rater, analyst = (
        {(pk, key): label for pk, key, label in rows.values_list("article", "brand", "label")}
        for rows in (model.objects.filter(article__in=id_list(ids)) for model in (Rating, Judgement))
    )
    given = _given_labels(domain, ids, members)

    def verdict(pk: int, brand: Brand) -> Verdict:
        pair = pk, brand.key
        return Verdict(pk in members[brand], analyst.get(pair), *given.get(pair, Given()), rater.get(pair, ""))

    return {
        brand: {pk: verdict(pk, brand) for pk in ids if pk in about or (pk, brand.key) in analyst}
        for brand, about in members.items()
    }


def settle(domain: Domain, ids: Collection[int]) -> None:
    """Write the winning labels where selections look for them. The caller holds the domain's lock."""
    winners = {
        (pk, brand.key, verdict.label, verdict.origin)
        for brand, found in verdicts(domain, ids).items()
        for pk, verdict in found.items()
        if verdict.label
    }
    stored = Tone.objects.filter(article__in=id_list(ids)).values_list("article", "brand", "label", "origin")
    changed: dict[int, list[list[str]]] = {pk: [] for pk, *_ in sorted(winners.symmetric_difference(stored))}
    for pk, *tone in sorted(row for row in winners if row[0] in changed):
        changed[pk].append(tone)
    columns.set_derived(domain.pk, ["tones"], [(tones, pk) for pk, tones in changed.items()])


def _given_labels(
    domain: Domain, ids: Collection[int], members: Mapping[Brand, set[int]]
) -> dict[tuple[int, str], Given]:
    """By article and brand. A row's labels are for the brand in its brand column, or else for its file's.

    In a file for several brands with no such column, the row must be about just one of them.
    """
    labelled = Article.objects.filter(~Q(vendor_sentiment="") | Q(rating__isnull=False), pk__in=id_list(ids))
    rows = labelled.values_list("pk", "rating", "vendor_sentiment")
    settled = {pk: Given.of(rating, vendor) for pk, rating, vendor in rows}
    collected_for = {pk: one.brands for pk, one in brands_by_source(domain).items()}
    sightings = Sighting.objects.filter(article__in=id_list(settled))
    rows_named = credited_rows(domain)
    # A column that names none of the brands holds something else.
    sorting = domain.sources.filter(Exists(rows_named.filter(source=OuterRef("pk")).exclude(brand="")))
    column = rows_named.filter(sighting__in=sightings, source__in=sorting)
    credited = dict(column.values_list("sighting", "brand"))
    said = defaultdict(list)
    for sighting, pk, source, stored in sightings.values_list("pk", "article", "source", "record"):
        keys = [credited[sighting]] if sighting in credited else collected_for.get(source, ())
        meant = [brand for brand, about in members.items() if pk in about and (brand.key in keys or not brand.is_named)]
        if len(meant) == 1:
            record = read_record(stored)
            said[pk, meant[0].key].append(Given.of(record.rating, record.sentiment))
    # Where one brand's files disagree, the article's own values decide, and never the order of arrival.
    return {(pk, key): max(found, key=lambda one: (one == settled[pk], one)) for (pk, key), found in said.items()}
