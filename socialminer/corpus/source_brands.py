"""Which brands each file was collected for: as a person says, or worked out where that is plain.

It decides whose labels a file's are, whether rows that name no brand count for one, whether its rows are the domain's
mentions, and which brands can be compared. Articles that a program pushes under one name count as a file here.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet

from socialminer import wording
from socialminer.corpus.annotations.work import INFER_BRANDS
from socialminer.corpus.brands import OWN, Brand, brands_by_source, brands_of, former_rivals
from socialminer.corpus.changes import changing
from socialminer.corpus.db import id_array
from socialminer.corpus.domains import set_query
from socialminer.corpus.import_filters import follow_brands, imported_filtered
from socialminer.corpus.ingest import pushing
from socialminer.corpus.models import Domain, Sighting, Source, SourceBrand, Standing
from socialminer.corpus.row_brands import credit_rows, credits_by_source
from socialminer.corpus.select import columns, filters
from socialminer.corpus.select.columns import Mask
from socialminer.errors import UserError
from socialminer.jobs.leases import Assignment
from socialminer.jobs.models import Job
from socialminer.mining.query import compose
from socialminer.mining.query.parser import parse

KINDS = (Source.FILE, pushing.KIND)

# Shares of a file's rows. Where a vendor searched more text than it exports, as few as a tenth name the brand.
NEARLY_ALL, MUCH, SOME = 0.8, 1 / 3, 0.1
# An export for one brand names it alone this many times as often as any other. In one for several, none is rarer.
LEAD = 4

Choice = tuple[str, str]


@dataclass(frozen=True)
class Evidence:
    """What a file's rows say. The counters are by a brand's key."""

    rows: int
    naming_any: int
    naming: Counter[str]
    naming_alone: Counter[str]
    credited: Counter[str]  # By its brand column. The empty key is any other company.
    reviews: int  # With stars, or of that channel.
    without_outlet: int


@dataclass(frozen=True)
class BrandGuess:
    brands: list[str]
    every_row: bool = False


def files_of(domain: Domain) -> QuerySet[Source]:
    """Those that hold articles."""
    return domain.sources.filter(Exists(Sighting.objects.filter(source=OuterRef("pk"))), kind__in=KINDS)


def unclear_files(domain: Domain) -> list[Source]:
    """The files to ask about, once there has been a try at working them out."""
    waiting = Job.objects.filter(kind=INFER_BRANDS.name, domain_id=domain.pk, state__in=Job.UNFINISHED)
    if not brands_of(domain)[0].is_named or waiting.exists():
        return []
    return list(files_of(domain).filter(brand=None).order_by("pk"))


def choices(domain: Domain, present: SourceBrand | None = None) -> list[tuple[str, str | list[Choice]]]:
    """For a select box. `declare` takes the values."""
    brands = brands_of(domain)
    groups = [[brand] for brand in brands]
    for group in (_brands_in(domain, present.brands) if present else [], brands):
        if group and group not in groups:
            groups.append(group)
    exports = [(_choice([brand.key for brand in group]), _export_in_words(group, brands)) for group in groups]
    return [
        ("", "Work it out from the file"),
        ("Rows count for the brands that they name", [*exports, (_choice([]), _export_in_words([], brands))]),
        ("Reviews, surveys and the like", [(_choice([one.key], True), f"All about {one.name}") for one in brands]),
    ]


def choice_of(domain: Domain, present: SourceBrand | None) -> str:
    keys = [brand.key for brand in _brands_in(domain, present.brands)] if present else []
    return _choice(keys, present.every_row and bool(keys)) if present else ""


def choice_named(domain: Domain, name: str) -> str:
    """The choice that every row is about this brand. In a domain with no query, it becomes the own brand."""
    name, brands = " ".join(name.split()), brands_of(domain)
    if known := next((brand for brand in brands if brand.name.casefold() == name.casefold()), None):
        return _choice([known.key], True)
    if domain.query_text or not compose.quote(name):
        names = wording.listed([f"“{brand.name}”" for brand in brands])
        raise UserError(f"This domain has no brand called “{name}”, only {names}. Add rivals under Compare.")
    set_query(domain, compose.quote(name), reason="Named the own brand", recount=False)
    return _choice([OWN], True)


def declare(source: Source, choice: str) -> None:
    """Take a person's word for it. An empty choice leaves it to be worked out again."""
    kind, _, listed = choice.partition(":")
    keys = listed.split(",") if listed else []
    with changing(source.domain) as change:
        is_valid = kind == "for" or (kind == "all-about" and len(keys) == 1)
        if choice and not (is_valid and len(_brands_in(change.domain, keys)) == len(keys)):
            raise UserError("Choose one of the domain’s brands.", field="brand")
        SourceBrand.objects.filter(source=source).delete()
        if choice:
            SourceBrand.objects.create(source=source, brands=keys, every_row=kind == "all-about", chosen=True)
        follow_brands(change)
        change.happened = True


def exchange_brands(domain: Domain, new_keys: Mapping[str, str]) -> None:
    """Give files, and uploads that wait, the new keys of their brands. The caller holds the domain's lock."""
    order = [brand.key for brand in (*brands_of(domain), *former_rivals(domain))]
    for stated in SourceBrand.objects.filter(source__domain=domain):
        # Reviews may have been taken for the own brand's only because they came first, which no longer tells.
        stated.chosen |= stated.every_row and stated.brands == [OWN]
        keys = {new_keys.get(key, key) for key in stated.brands}
        stated.brands = [key for key in order if key in keys]
        stated.save()
    for upload in domain.uploads.exclude(brand=""):
        kind, _, listed = upload.brand.partition(":")
        upload.brand = _choice([new_keys.get(key, key) for key in listed.split(",")], kind == "all-about")
        upload.save(update_fields=["brand"])


def infer_brands(assignment: Assignment) -> None:
    domain = Domain.objects.select_related("query").filter(pk=assignment.domain_id).first()
    if domain is None:
        return
    brands = [*brands_of(domain), *former_rivals(domain)]  # A file stays a rival's after that rival is removed.
    credit_rows(assignment, domain, KINDS, brands)
    guesses = _guesses(domain, brands)
    with assignment.publishing(), changing(domain) as change:
        if change.domain.query_id != domain.query_id:
            return  # The keys may stand for other brands by now. The new version has asked for this job again.
        SourceBrand.objects.filter(source__domain=domain, chosen=False).delete()
        unanswered = domain.sources.filter(pk__in=guesses, brand=None).values_list("pk", flat=True)
        SourceBrand.objects.bulk_create(SourceBrand(source_id=pk, **vars(guesses[pk])) for pk in unanswered)
        follow_brands(change)


def _guesses(domain: Domain, brands: Sequence[Brand]) -> dict[int, BrandGuess]:
    chosen = {pk: BrandGuess(one.brands) for pk, one in brands_by_source(domain).items() if one.chosen}
    files = list(files_of(domain).exclude(pk__in=chosen)) if brands[0].is_named else []
    evidence = _evidence(domain, brands, files) if files else {}
    sifted = imported_filtered(domain)
    guessed = {file.pk: _plain_guess(file, evidence[file.pk], brands, file.pk in sifted) for file in files}
    plain = {pk: guess for pk, guess in guessed.items() if guess}
    exported_singly = (len(one.brands) == 1 and not one.every_row for one in (plain | chosen).values())
    if any(exported_singly):
        # Beside files for single brands, one that names several is as likely to be some other brand's.
        return plain
    return {pk: guess for pk, one in evidence.items() if (guess := _general_guess(one))} | plain


def _plain_guess(file: Source, found: Evidence, brands: Sequence[Brand], filtered: bool) -> BrandGuess | None:
    by_name = _named_in(file.name, found, brands)
    credited = [brand.key for brand in brands if found.credited[brand.key]]
    # Where the file is named after a brand, a column that seldom names one holds something else, such as employers.
    if credited and (not by_name or sum(found.credited[key] for key in credited) >= SOME * found.rows):
        return BrandGuess(credited)
    keys = by_name or _searched_for(found, brands)
    is_feedback = 2 * found.reviews > found.rows
    if by_name and not is_feedback:  # A survey's answers come from no outlet, and seldom name what they are about.
        is_feedback = 2 * found.without_outlet > found.rows and 2 * found.naming_any < found.rows
    if is_feedback and not by_name and found.naming_any < NEARLY_ALL * found.rows:
        # Reviewers name other brands as readily as the one that they review, so only the timing can tell.
        came_first = all(one.rival.created_at > file.created_at for one in brands if one.rival)
        keys = [OWN] if came_first and not (filtered or found.credited) and keys in ([], [OWN]) else []
    return BrandGuess(keys, is_feedback and len(keys) == 1) if keys else None


def _named_in(file_name: str, found: Evidence, brands: Sequence[Brand]) -> list[str]:
    """The brands in a file's name, unless its rows speak against that."""
    words = re.sub(r"[_\W]+", " ", file_name.rpartition(".")[0] or file_name)
    keys = [brand.key for brand in brands if brand.is_named_in(words)]
    others = sum(count for key, count in found.naming_alone.items() if key not in keys)
    return keys if others < MUCH * found.rows else []


def _searched_for(found: Evidence, brands: Sequence[Brand]) -> list[str]:
    """A search for one brand finds the others too, but seldom without that one."""
    alone = found.naming_alone
    if found.naming_any >= NEARLY_ALL * found.rows:
        keys = [brand.key for brand in brands if alone[brand.key] >= SOME * found.rows]
        if len(keys) > 1:  # It was a search for several, so a small brand's rows are no accident either.
            return [one.key for one in brands if one.key in keys or 2 * alone[one.key] > found.naming[one.key]]
        return keys
    leader = max(brands, key=lambda brand: alone[brand.key]).key
    leads = all(alone[leader] >= LEAD * count for key, count in alone.items() if key != leader)
    return [leader] if leads and found.naming[leader] >= SOME * found.rows else []


def _general_guess(found: Evidence) -> BrandGuess | None:
    """A file on a whole field, in which several brands have a like place."""
    most = max(found.naming_alone.values(), default=0)
    keys = [key for key, count in found.naming_alone.items() if count and LEAD * count > most]
    return BrandGuess(keys) if len(keys) > 1 and 2 * found.reviews <= found.rows else None


def _evidence(domain: Domain, brands: Sequence[Brand], files: Sequence[Source]) -> dict[int, Evidence]:
    searches = {brand.key: filters.matching(domain.pk, parse(brand.query_text)) for brand in brands}
    names = {"standing", "sources", "channel", "outlet"}.union(*(search.reads for search in searches.values()))
    table = columns.load(domain.pk, frozenset(names))
    table = table.take(table["standing"] != Standing.MERGED)

    def by_source(rows: Mask) -> Counter[int]:
        counts: Counter[int] = Counter()
        for sources, count in table.take(rows, ["sources"]).counts("sources"):
            counts.update(dict.fromkeys(map(int, sources.split()), count))
        return counts

    masks = {key: search.mask(table) for key, search in searches.items()}
    named = np.sum(list(masks.values()), axis=0)
    naming = {key: by_source(mask) for key, mask in masks.items()}
    alone = {key: by_source(mask & (named == 1)) for key, mask in masks.items()}
    starred = table.holding(id_array(domain.articles.exclude(rating=None).values("pk")))
    reviews = by_source(starred | table.labelled("channel", "review".__eq__))
    rows, naming_any, without_outlet = map(by_source, (named >= 0, named > 0, table["outlet"] == 0))
    credited = credits_by_source(domain)
    return {
        pk: Evidence(
            rows[pk],
            naming_any[pk],
            Counter({key: counts[pk] for key, counts in naming.items()}),
            Counter({key: counts[pk] for key, counts in alone.items()}),
            credited[pk],
            reviews[pk],
            without_outlet[pk],
        )
        for pk in (file.pk for file in files)
    }


def _brands_in(domain: Domain, keys: Sequence[str]) -> list[Brand]:
    return [brand for brand in brands_of(domain) if brand.key in keys]


def _choice(keys: Sequence[str], every_row: bool = False) -> str:
    return f"{'all-about' if every_row else 'for'}:{','.join(keys)}"


def _export_in_words(group: Sequence[Brand], brands: Sequence[Brand]) -> str:
    if len(group) == len(brands) > 1:
        return "Collected for all brands alike"
    return f"Collected for {wording.listed([brand.name for brand in group]) if group else 'another subject'}"
