"""Which files count whole as the domain's mentions, and which only where they match its query.

A file's brand decides first. One that was collected for others is filtered, so that the overview and reports stay with
the own brand. So is one with a brand column that names rivals too, though the own brand's rows in it are kept.
One that is all about the own brand, or holds reviews of it, is not, since its rows need not name it. For any other
file, it is as a person asked, on importing it or in a version of the query.
"""

from collections.abc import Collection

from django.db.models import Exists, OuterRef

from socialminer.corpus.brands import OWN
from socialminer.corpus.changes import Change
from socialminer.corpus.db import chunks, id_list
from socialminer.corpus.models import Article, BrandFilter, Domain, QueryEdit, RowBrand, Sighting, Source, SourceBrand
from socialminer.corpus.select import filters
from socialminer.corpus.select.mentions import kept_by


def filtered_imports(domain: Domain, at_version: int | None = None) -> frozenset[int]:
    """The sources that came in whole, and that a version of the query asks to filter."""
    edits = QueryEdit.objects.filter(version__domain=domain).order_by("version__number")
    latest = (edits if at_version is None else edits.filter(version__number__lte=at_version)).last()
    return frozenset(
        domain.sources.filter(pk__in=latest.filtered_imports).values_list("pk", flat=True) if latest else ()
    )


def filterable_imports(domain: Domain) -> frozenset[int]:
    whole = domain.sources.filter(filtered=False, brand_filter=None)
    return filtered_imports(domain) | set(whole.values_list("pk", flat=True))


def decided_by_brand(domain: Domain) -> frozenset[int]:
    return frozenset(BrandFilter.objects.filter(source__domain=domain).values_list("source", flat=True))


def imported_filtered(domain: Domain) -> frozenset[int]:
    """The sources that were to be filtered from the start, whatever has been decided since."""
    untouched = domain.sources.filter(filtered=True, brand_filter=None).exclude(pk__in=filtered_imports(domain))
    return frozenset((untouched | domain.sources.filter(brand_filter__asked=True)).values_list("pk", flat=True))


def follow_brands(change: Change) -> None:
    """Call it whenever the brand of a file may have changed."""
    domain = change.domain
    stated = SourceBrand.objects.filter(source__domain=domain).in_bulk()
    asked, by_query = imported_filtered(domain), filtered_imports(domain)
    # A file that is being read goes on as it began. Its brand is looked at again when it is done.
    being_read = domain.sources.filter(kind=Source.FILE, batches__isnull=False, batches__finished_at=None)
    sources = domain.sources.filter(pk__in={*stated, *decided_by_brand(domain)}).exclude(pk__in=being_read)
    rows = RowBrand.objects.filter(source__domain=domain)
    with_rivals = set(rows.exclude(brand__in=[OWN, ""]).values_list("source", flat=True).distinct())
    own_reviews = rows.filter(brand=OWN).exclude(sighting__article__rating=None)
    with_reviews = set(own_reviews.values_list("source", flat=True).distinct())
    turned: dict[bool, list[int]] = {True: [], False: []}
    for source in sources:
        filtered = _by_brand(
            stated.get(source.pk), source.pk in asked, source.pk in with_rivals, source.pk in with_reviews
        )
        if filtered is None:
            BrandFilter.objects.filter(source=source).delete()
            filtered = source.pk in asked | by_query
        else:
            BrandFilter.objects.get_or_create(source=source, defaults={"asked": source.pk in asked})
        if filtered != source.filtered:
            turned[filtered].append(source.pk)
    exposed = filter_sources(change, turned[True], turned[False])
    _judge(change, exposed.union(rows.values_list("sighting__article", flat=True)))


def filter_sources(change: Change, starting: Collection[int], ending: Collection[int]) -> set[int]:
    """Returns the articles that the query now decides on. They stay mentions until they are judged by it."""
    if not starting and not ending:
        return set()
    domain = change.domain
    domain.sources.filter(pk__in=starting).update(filtered=True)
    domain.sources.filter(pk__in=ending).update(filtered=False)
    came_whole = Exists(Sighting.objects.filter(article=OuterRef("pk"), source__filtered=False))
    articles = Article.objects.filter(domain=domain, merged_into=None)
    exposed = set(articles.filter(~came_whole, imported=True).values_list("pk", flat=True))
    Article.objects.filter(pk__in=id_list(exposed)).update(imported=False)
    change.include(articles.filter(came_whole, mention=False))
    articles.filter(came_whole, imported=False).update(imported=True, mention=True)
    return exposed


def _by_brand(stated: SourceBrand | None, asked: bool, has_rivals: bool, has_own_reviews: bool) -> bool | None:
    """Whether to filter, where the brand decides it. A guess does not outweigh a person who asked for the filter."""
    if stated and OWN not in stated.brands:
        return True
    if stated and stated.every_row:
        return False if stated.chosen or not asked else None
    if has_rivals:
        return True
    return False if has_own_reviews and not asked else None


def _judge(change: Change, ids: set[int]) -> None:
    """These alone, because the query may have been saved without a recount of the others."""
    if not ids:
        return
    domain = change.domain
    kept = set(filters.passing(domain.pk, [kept_by(domain.pk, domain.query_text)]).ids.tolist())
    judged = Article.objects.filter(pk__in=id_list(ids), imported=False, merged_into=None)
    for mention in (True, False):
        others = set(judged.exclude(mention=mention).values_list("pk", flat=True))
        for chunk in chunks(sorted(others & kept if mention else others - kept)):
            change.include_ids(chunk)
            Article.objects.filter(pk__in=chunk).update(mention=mention)
