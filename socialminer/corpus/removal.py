"""Taking a source's articles out again, as if it had never supplied them."""

from socialminer.corpus import index
from socialminer.corpus.articles import rewrite_articles, stored_sightings
from socialminer.corpus.bulk import chunks, delete_rows
from socialminer.corpus.changes import Change, changing
from socialminer.corpus.connecting import connect, place_in_threads
from socialminer.corpus.ingest import CHUNK_ROWS
from socialminer.corpus.models import Article, ArticleKey, Author, Domain, Link, Outlet, Sighting, Source
from socialminer.corpus.sql import id_list


def remove_source(source: Source) -> None:
    """Articles that another source also supplied stay, with what that one said. It is safe to repeat."""
    domain = source.domain
    supplied = set(source.sightings.values_list("article", flat=True))
    for ids in chunks(sorted(supplied), CHUNK_ROWS):
        with changing(domain) as change:
            change.include_ids(ids)
            Sighting.objects.filter(source=source, article__in=ids).delete()
            kept = set(Sighting.objects.filter(article__in=ids).values_list("article", flat=True))
            delete_articles(change, [pk for pk in ids if pk not in kept])
            _settle_again(change, sorted(kept))
    with changing(domain) as change:
        change.include(Article.objects.filter(pk__in=Link.objects.filter(listed_in=source).values("source")))
        change.happened = True
        Source.objects.filter(pk=source.pk).delete()
        delete_unused_names(domain)


def delete_unused_names(domain: Domain) -> None:
    """Authors and outlets that have nothing left, and that no analyst has marked."""
    Author.objects.filter(domain=domain, articles=None, own=False).delete()
    unused = Outlet.objects.filter(domain=domain, articles=None, aliases=None, blogroll=None, listings=None)
    unused.filter(hidden=False, own=False).delete()


def delete_articles(change: Change, ids: list[int]) -> None:
    """Their replies stay, and wait for them as for any parent that has not arrived."""
    orphans = set(Article.objects.filter(thread__in=ids).values_list("pk", flat=True))
    threads = Article.objects.filter(pk__in=ids).exclude(thread=None).values("thread")
    orphans |= set(Article.objects.filter(thread__in=threads).values_list("pk", flat=True))
    orphans -= set(ids)
    aliases = Article.objects.filter(merged_into__in=ids).values_list("pk", flat=True)
    change.include_ids([*ids, *orphans, *aliases])
    index.remove(ids)
    delete_rows(Article.objects.filter(pk__in=id_list([*ids, *aliases])))
    for chunk in chunks(orphans):
        Article.objects.filter(pk__in=chunk).update(parent=None, thread=None)
    place_in_threads(change, orphans)


def _settle_again(change: Change, ids: list[int]) -> None:
    sightings = stored_sightings(ids).values()
    valid = {key for seen_as in sightings for seen in seen_as for key in (*seen.identity(), *seen.local_keys())}
    keys = ArticleKey.objects.filter(article__in=ids).values_list("pk", "key")
    for chunk in chunks(pk for pk, key in keys if key not in valid):
        ArticleKey.objects.filter(pk__in=chunk).delete()
    rewrite_articles(change, ids)
    Article.objects.filter(pk__in=ids, is_reply=False).update(parent=None, thread=None)
    connect(change, ids, ())
