"""Taking a source's articles out again, as if it had never supplied them."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef, QuerySet, Subquery

from socialminer.corpus.annotations.human_work import worked_on
from socialminer.corpus.changes import Change, changing
from socialminer.corpus.db import chunks, delete_rows, id_list, update_rows
from socialminer.corpus.ingest.authors_and_outlets import outlet_key, preference
from socialminer.corpus.ingest.keys import may_share_address, row_key
from socialminer.corpus.ingest.links import connect, place_in_threads
from socialminer.corpus.ingest.pipeline import CHUNK_ROWS
from socialminer.corpus.ingest.sightings import read_record, stored_sightings
from socialminer.corpus.ingest.storing import rewrite_articles
from socialminer.corpus.models import (
    Article,
    ArticleKey,
    Author,
    BlogrollLink,
    Domain,
    Link,
    Outlet,
    OutletAlias,
    Sighting,
    Source,
)
from socialminer.corpus.select import index
from socialminer.sources.outlets import outlet_of


def only_supplied_by(source: Source) -> QuerySet[Article]:
    """The articles that would go with it."""
    by_another = Sighting.objects.filter(article=OuterRef("pk")).exclude(source=source)
    return Article.objects.filter(pk__in=source.sightings.values("article")).exclude(Exists(by_another))


def remove_source(source: Source, *, keep_work: bool = True) -> None:
    """It is safe to repeat."""
    remove_sightings(source.domain, source.sightings.all(), keep_work=keep_work)
    with changing(source.domain) as change:
        remove_lists(change, source)
        Source.objects.filter(pk=source.pk).delete()
        delete_unused_names(source.domain)


def remove_sightings(domain: Domain, sightings: QuerySet[Sighting], *, keep_work: bool = True) -> None:
    """An article that is left with no sighting is deleted, or withdrawn if somebody has worked on it."""
    outlets = set(sightings.exclude(article__outlet=None).values_list("article__outlet", flat=True))
    for ids in chunks(sorted(set(sightings.values_list("article", flat=True))), CHUNK_ROWS):
        with changing(domain) as change:
            change.include_ids(ids)
            going = sightings.filter(article__in=ids)
            left = Sighting.objects.filter(article__in=ids).exclude(pk__in=going.values("pk"))
            kept = set(left.values_list("article", flat=True))
            gone = [pk for pk in ids if pk not in kept]
            withdrawn = worked_on(Article.objects.filter(pk__in=id_list(gone))) if keep_work else set()
            _withdraw(change, withdrawn)
            going.delete()
            delete_articles(change, [pk for pk in gone if pk not in withdrawn])
            _settle_again(change, sorted(kept))
    name_outlets_again(domain, outlets)


def remove_lists(change: Change, source: Source) -> None:
    """The links and outlets that it listed."""
    change.include(Article.objects.filter(pk__in=Link.objects.filter(listed_in=source).values("source")))
    change.happened = True
    Link.objects.filter(listed_in=source).delete()
    BlogrollLink.objects.filter(listed_in=source).delete()
    OutletAlias.objects.filter(source=source).delete()


def name_outlets_again(domain: Domain, ids: Iterable[int]) -> None:
    """An outlet whose name no sighting gives any more takes the best of those that are left."""
    in_use = Exists(Article.objects.filter(outlet=OuterRef("pk")))
    renamed = []
    for outlet in Outlet.objects.filter(in_use, pk__in=id_list(ids), aliases=None):
        spellings = set()
        for stored in Sighting.objects.filter(article__outlet=outlet).values_list("record", flat=True).iterator(50):
            record = read_record(stored)
            if (named := outlet_of(record.url, record.site, record.outlet_url)) and outlet_key(named) == outlet.key:
                if named.name == outlet.name:
                    break
                spellings.add((named.name,))
        else:
            renamed += [(*min(spellings, key=preference), outlet.pk)] if spellings else []
    with changing(domain) as change:
        update_rows(Outlet, ["name"], renamed)
        change.happened = bool(renamed)


def delete_unused_names(domain: Domain) -> None:
    """Authors and outlets that have nothing left, and that no analyst has marked."""
    Author.objects.filter(domain=domain, articles=None, own=False).delete()
    unused = Outlet.objects.filter(domain=domain, articles=None, aliases=None, blogroll=None, listings=None)
    unused.filter(hidden=False, own=False, edits=None).delete()


def delete_articles(change: Change, ids: list[int]) -> None:
    """Their replies stay, and wait for them as for any parent that has not arrived."""
    orphans = _replies_near(ids)
    aliases = Article.objects.filter(merged_into__in=ids).values_list("pk", flat=True)
    change.include_ids([*ids, *orphans, *aliases])
    index.remove(ids)
    delete_rows(Article.objects.filter(pk__in=id_list([*ids, *aliases])))
    for chunk in chunks(orphans):
        Article.objects.filter(pk__in=chunk).update(parent=None, thread=None)
    place_in_threads(change, orphans)


def row_keys(ids: Iterable[int]) -> dict[int, int]:
    """The article for each key of a row of a file, which holds under any reading of that file."""
    rows = Sighting.objects.filter(article__in=id_list(ids), source__kind=Source.FILE)
    places = rows.values_list("article", "source__key", "row")
    return {row_key(file, row): pk for pk, file, row in places if row is not None}


def _replies_near(ids: list[int]) -> set[int]:
    replies = set(Article.objects.filter(thread__in=ids).values_list("pk", flat=True))
    threads = Article.objects.filter(pk__in=ids).exclude(thread=None).values("thread")
    return (replies | set(Article.objects.filter(thread__in=threads).values_list("pk", flat=True))) - set(ids)


def _withdraw(change: Change, ids: set[int]) -> None:
    """They keep the keys by which they will be known again, but no address that another text could come to stand at."""
    if not ids:
        return
    shared = [
        seen.address
        for sightings in stored_sightings([*ids]).values()
        for seen in sightings
        if seen.address is not None and may_share_address(seen.record, seen.outlet) and len(seen.identity()) > 1
    ]
    ArticleKey.objects.filter(domain=change.domain, key__in=id_list(shared)).delete()
    by_row = (ArticleKey(domain=change.domain, key=key, article_id=pk) for key, pk in row_keys(ids).items())
    ArticleKey.objects.bulk_create(by_row, ignore_conflicts=True)
    first_batch = Sighting.objects.filter(article=OuterRef("pk")).order_by("batch").values("batch__created_at")[:1]
    Article.objects.filter(pk__in=id_list(ids)).update(withdrawn=True, first_seen=Subquery(first_batch))
    index.remove([*ids])


def _settle_again(change: Change, ids: list[int]) -> None:
    sightings = stored_sightings(ids).values()
    valid = {key for seen_as in sightings for seen in seen_as for key in (*seen.identity(), *seen.local_keys())}
    keys = ArticleKey.objects.filter(article__in=ids).values_list("pk", "key")
    for chunk in chunks(pk for pk, key in keys if key not in valid):
        ArticleKey.objects.filter(pk__in=chunk).delete()
    rewrite_articles(change, ids)
    Article.objects.filter(pk__in=ids, is_reply=False).update(parent=None, thread=None)
    connect(change, ids, ())
