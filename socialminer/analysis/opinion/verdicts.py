"""Which label counts for a brand: the analyst's, else the writer's stars, else a vendor's, else the rater's."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from django.db.models import Q

from socialminer.analysis.opinion.models import Judgement, Rating
from socialminer.corpus import columns
from socialminer.corpus.brands import Brand, brands_of, source_brands
from socialminer.corpus.bulk import insert_rows
from socialminer.corpus.models import Article, Domain, Sighting
from socialminer.corpus.selection import Selection
from socialminer.corpus.sightings import read_record
from socialminer.corpus.sql import id_list
from socialminer.corpus.workbench.models import Tone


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
    stars, vendor = _given_labels(domain, ids, members)

    def verdict(pk: int, brand: Brand) -> Verdict:
        pair = pk, brand.key
        automatic = (labels.get(pair, "") for labels in (stars, vendor, rater))
        return Verdict(pk in members[brand], analyst.get(pair), *automatic)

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
    fields = ["article", "brand", "label", "origin"]
    stored = set(Tone.objects.filter(article__in=id_list(ids)).values_list(*fields))
    changed = {row[0] for row in winners ^ stored}
    Tone.objects.filter(article__in=id_list(changed)).delete()
    insert_rows(Tone, fields, sorted(row for row in winners if row[0] in changed))
    columns.refresh(domain.pk, changed, "tones")


def label_of_stars(stars: float) -> str:
    return "positive" if stars >= 4 else "negative" if stars <= 2 else "neutral"


def _given_labels(
    domain: Domain, ids: Collection[int], members: Mapping[Brand, set[int]]
) -> tuple[dict[tuple[int, str], str], ...]:
    """The labels from stars, and those from vendors, by article and brand.

    Where a brand's files disagree, the article's own value decides, and failing that the first in the alphabet.
    """
    given = Article.objects.filter(~Q(vendor_sentiment="") | Q(rating__isnull=False), pk__in=id_list(ids))
    settled = {pk: _labels(*values) for pk, *values in given.values_list("pk", "rating", "vendor_sentiment")}
    found: list[dict[tuple[int, str], set[str]]] = [defaultdict(set), defaultdict(set)]
    for pk, brand, labels in _sighted_labels(domain, settled, members):
        for kind, label in zip(found, labels, strict=True):
            if label:
                kind[pk, brand.key].add(label)
    return tuple(
        {pair: min(labels & {settled[pair[0]][place]} or labels) for pair, labels in kind.items()}
        for place, kind in enumerate(found)
    )


def _sighted_labels(
    domain: Domain, ids: Collection[int], members: Mapping[Brand, set[int]]
) -> Iterator[tuple[int, Brand, tuple[str, str]]]:
    """A row's label is for the brand that its file was collected for. In a file for several, it must be about one."""
    collected_for = {pk: one.brands for pk, one in source_brands(domain).items()}
    sightings = Sighting.objects.filter(article__in=id_list(ids))
    for pk, source, stored in sightings.values_list("article", "source", "record"):
        keys = collected_for.get(source, ())
        meant = [brand for brand, about in members.items() if pk in about and (brand.key in keys or not brand.is_named)]
        if len(meant) == 1:
            record = read_record(stored)
            yield pk, meant[0], _labels(record.rating, record.sentiment)


def _labels(stars: float | None, vendor: str) -> tuple[str, str]:
    return label_of_stars(stars) if stars else "", vendor
