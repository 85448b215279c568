"""Links between articles and between outlets: joining them to their targets, and reading lists of them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from django.db.models import OuterRef, Subquery

from socialminer.corpus.changes import Change, changing
from socialminer.corpus.db import chunks, id_list, insert_rows, update_rows
from socialminer.corpus.ingest import keys
from socialminer.corpus.ingest.authors_and_outlets import connect_blogrolls, outlet_ids, outlet_key
from socialminer.corpus.models import Article, ArticleKey, Batch, BlogrollLink, Link, Outlet, OutletAlias, Source
from socialminer.sources.outlets import outlet_of
from socialminer.sources.records import Citation, ListedOutlet, Skipped
from socialminer.sources.urls import is_home_page, is_url


def connect(change: Change, sources: Iterable[int], new_keys: Iterable[int]) -> None:
    """Resolve the links that these articles make, and older links that were waiting for these keys."""
    made = Link.objects.filter(source__in=id_list(sources))
    waiting = Link.objects.filter(domain=change.domain, target_key__in=id_list(new_keys))
    target = ArticleKey.objects.filter(domain=change.domain, key=OuterRef("target_key")).values("article")
    found = {
        pk: (arrived, kind, source)
        for links in (made, waiting)
        for arrived, pk, before, kind, source in links.values_list(Subquery(target), "pk", "target", "kind", "source")
        if arrived not in (None, before)
    }
    update_rows(Link, ["target"], [(arrived, pk) for pk, (arrived, _, _) in found.items()])
    place_in_threads(change, {source for _, kind, source in found.values() if kind != Link.Kind.CITES})


def place_in_threads(change: Change, reply_ids: Collection[int]) -> None:
    """Set `parent` and `thread` on these replies, and move whatever hangs below them to the same opener."""
    if not reply_ids:
        return
    above = dict(Article.objects.filter(thread__in=id_list(reply_ids)).values_list("pk", "thread"))
    parents: dict[int, int | None] = {}
    for pk, targets in _targets(reply_ids).items():
        opener = targets.get(Link.Kind.THREAD)
        # A reply that names no parent answers the opener; one whose parent is missing does not.
        parents[pk] = targets.get(Link.Kind.PARENT, opener)
        if anchor := opener or parents[pk]:
            above[pk] = anchor
    openers = _openers(above)
    change.include_ids(openers)
    threads = {pk: opener for pk, opener in openers.items() if opener != pk}
    update_rows(Article, ["thread"], [(threads.get(pk), pk) for pk in openers if pk not in parents])
    update_rows(Article, ["parent"], [(up, pk) for pk, up in parents.items() if pk not in openers])
    both = [(threads.get(pk), parents[pk] if pk in threads else None, pk) for pk in openers if pk in parents]
    update_rows(Article, ["thread", "parent"], both)


def _targets(ids: Collection[int]) -> dict[int, dict[int, int | None]]:
    targets: dict[int, dict[int, int | None]] = {pk: {} for pk in ids}
    links = Link.objects.filter(source__in=id_list(ids)).exclude(kind=Link.Kind.CITES).order_by("target_key")
    for source, kind, target in links.values_list("source", "kind", "target"):
        if target != source:
            targets[source][kind] = targets[source].get(kind) or target
    return targets


def _openers(above: dict[int, int]) -> dict[int, int]:
    """The top of each chain of replies. A circle of replies is cut where it was entered."""
    tops = Article.objects.filter(pk__in=id_list(set(above.values()) - above.keys()))
    openers = {pk: thread or pk for pk, thread in tops.values_list("pk", "thread")}
    for start in sorted(above):
        chain: dict[int, None] = {}
        at = start
        while at not in openers and at not in chain:
            chain[at] = None
            at = above[at]
        openers |= dict.fromkeys(chain, openers.get(at, at))
    return {pk: openers[pk] for pk in above}


def set_blogroll(outlet: Outlet, signals_by_url: Mapping[str, str]) -> None:
    """Replace what was found on the outlet's pages. Links from imported lists stay."""
    listed = ((outlet_of(outlet_url=url), signal) for url, signal in signals_by_url.items())
    wanted = {outlet_key(target): signal for target, signal in listed if target}
    with changing(outlet.domain) as change:
        change.happened = outlet.blogroll.filter(listed_in=None).exclude(target_key__in=wanted).delete()[0] > 0
        _add_blogroll_links(change, {(outlet.pk, key): signal for key, signal in wanted.items()}, None)


def store_outlets(change: Change, batch: Batch, rows: Sequence[ListedOutlet]) -> None:
    listed = [(outlet, row.local_id) for row in rows if (outlet := outlet_of(site=row.name, outlet_url=row.url))]
    if not rows:
        return
    before = change.domain.outlets.count()
    ids = outlet_ids(change.domain, (outlet for outlet, _ in listed))
    known = set(OutletAlias.objects.filter(source=batch.source).values_list("outlet", "external_id"))
    aliases = {(ids[outlet_key(outlet)], local_id) for outlet, local_id in listed} - known
    insert_rows(OutletAlias, ["source", "outlet", "external_id"], [(batch.source_id, *alias) for alias in aliases])
    _account(change, batch, "outlets", len(rows), change.domain.outlets.count() - before)


def store_citations(change: Change, batch: Batch, rows: Mapping[int, Citation]) -> list[Skipped]:
    """`rows` is keyed by row number. A link whose start is an article is a citation; otherwise it is a blogroll's."""
    if not rows:
        return []
    names = {name for row in rows.values() for name in (row.source, row.target)}
    articles, outlets = _articles_named(change, names), _outlets_named(change, names)
    citations, listings, skipped = {}, {}, []
    for number, row in rows.items():
        source, target = articles.get(row.source, ()), articles.get(row.target, ())
        if len(source) > 1 or len(target) > 1 or (source and row.source in outlets and not is_url(row.source)):
            skipped.append(Skipped(number, "The id belongs to several articles or outlets.", _spelled(row)))
        elif source and (target or is_url(row.target)):
            target_key = target[0][1] if target else keys.url_key(row.target)
            citations[source[0][0], target_key] = row.target if is_url(row.target) else ""
        elif row.source in outlets and row.target in outlets:
            listings[outlets[row.source][0], outlets[row.target][1]] = "file"
        else:
            skipped.append(Skipped(number, "It names an article or outlet that is not imported yet.", _spelled(row)))
    added = _add_citations(change, citations, batch.source) + _add_blogroll_links(change, listings, batch.source)
    _account(change, batch, "links", len(rows) - len(skipped), added)
    return skipped


def _spelled(row: Citation) -> str:
    return f"{row.source} → {row.target}"


def _account(change: Change, batch: Batch, holds: str, read: int, added: int) -> None:
    if not batch.first_day:
        batch.holds = holds
    batch.added += added
    batch.duplicates += read - added
    change.happened |= added > 0


def _articles_named(change: Change, names: set[str]) -> dict[str, list[tuple[int, int]]]:
    """For each name, the id and a key of every article that it could mean."""
    files = list(change.domain.sources.filter(kind=Source.FILE).values_list("pk", flat=True))
    name_of = {keys.local_key(source, name): name for name in names for source in files}
    name_of |= {key: name for name in names if is_url(name) and (key := keys.url_key(name)) is not None}
    found: dict[str, dict[int, int]] = defaultdict(dict)
    for chunk in chunks(name_of):
        stored = ArticleKey.objects.filter(domain=change.domain, key__in=chunk)
        for key, article, address in stored.order_by("key").values_list("key", "article", "article__address"):
            found[name_of[key]].setdefault(article, address or key)
    return {name: list(articles.items()) for name, articles in found.items()}


def _outlets_named(change: Change, names: set[str]) -> dict[str, tuple[int, str]]:
    """For each name, the id and key of its outlet. A home page brings its outlet into being."""
    aliases = OutletAlias.objects.filter(outlet__domain=change.domain, external_id__in=names).order_by("source")
    found = {name: (pk, key) for name, pk, key in aliases.values_list("external_id", "outlet", "outlet__key")}
    homes = {name: outlet for name in names if (outlet := outlet_of(site=name)) and _is_home(name, outlet.url)}
    ids = outlet_ids(change.domain, homes.values())
    return {name: (ids[outlet_key(outlet)], outlet_key(outlet)) for name, outlet in homes.items()} | found


def _is_home(name: str, outlet_url: str) -> bool:
    url = name if is_url(name) else f"https://{name}"
    return bool(outlet_url) and (is_home_page(url) or keys.url_key(url) == keys.url_key(outlet_url))


def _add_citations(change: Change, urls: dict[tuple[int, int | None], str], listed_in: Source) -> int:
    stored = Link.objects.filter(source__in={source for source, _ in urls}, kind=Link.Kind.CITES)
    known = set(stored.values_list("source", "target_key"))
    new = [(*pair, url) for pair, url in urls.items() if pair not in known and pair[1] is not None]
    insert_rows(Link, ["domain", "listed_in", "source", "target_key", "url"], _owned(change, listed_in, new))
    sources = {source for source, *_ in new}
    change.include(Article.objects.filter(pk__in=sources))
    connect(change, sources, ())
    return len(new)


def _add_blogroll_links(change: Change, signals: dict[tuple[int, str], str], listed_in: Source | None) -> int:
    stored = BlogrollLink.objects.filter(source__in={source for source, _ in signals})
    known = set(stored.values_list("source", "target_key"))
    new = [(*pair, signal) for pair, signal in signals.items() if pair not in known]
    insert_rows(BlogrollLink, ["domain", "listed_in", "source", "target_key", "signal"], _owned(change, listed_in, new))
    connect_blogrolls(change.domain, [key for _, key, _ in new])
    change.happened |= bool(new)
    return len(new)


def _owned(change: Change, listed_in: Source | None, rows: Iterable[tuple]) -> list[tuple]:
    return [(change.domain.pk, listed_in.pk if listed_in else None, *row) for row in rows]
