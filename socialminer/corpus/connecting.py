"""Joining links to their targets and replies to their threads, whichever end arrived first."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef, QuerySet, Subquery

from socialminer.corpus.bulk import chunks, update_rows
from socialminer.corpus.changes import Change
from socialminer.corpus.models import Article, ArticleKey, Link


def connect(change: Change, sources: Iterable[int], new_keys: Iterable[int]) -> None:
    """Resolve the links that these articles make, and older links that were waiting for these keys."""
    replies: set[int] = set()
    for ids in chunks(sources):
        replies |= _resolve(change, Link.objects.filter(source__in=ids))
    for keys in chunks(new_keys):
        replies |= _resolve(change, Link.objects.filter(domain=change.domain, target_key__in=keys))
    place_in_threads(change, replies)


def place_in_threads(change: Change, reply_ids: Iterable[int]) -> None:
    """Set `parent` and `thread` on these replies, and move whatever hangs below them to the same opener."""
    above: dict[int, int] = {}
    parents: dict[int, int | None] = {}
    for ids in chunks(reply_ids):
        above.update(Article.objects.filter(thread__in=ids).values_list("pk", "thread"))
        for pk, targets in _targets(ids).items():
            opener = targets.get(Link.Kind.THREAD)
            # A reply that names no parent answers the opener; one whose parent is missing does not.
            parents[pk] = targets.get(Link.Kind.PARENT, opener)
            if anchor := opener or parents[pk]:
                above[pk] = anchor
    openers = _openers(above)
    change.include_ids(openers)
    update_rows(Article, ["thread"], [(opener if opener != pk else None, pk) for pk, opener in openers.items()])
    update_rows(Article, ["parent"], [(None if openers.get(pk) == pk else up, pk) for pk, up in parents.items()])


def _resolve(change: Change, links: QuerySet[Link]) -> set[int]:
    """Returns the replies among the articles whose links found a target."""
    target = ArticleKey.objects.filter(domain=change.domain, key=OuterRef("target_key")).values("article")
    found = links.annotate(arrived=Subquery(target)).filter(Exists(target))
    rows = [row for row in found.values_list("arrived", "pk", "target", "kind", "source") if row[0] != row[2]]
    update_rows(Link, ["target"], [row[:2] for row in rows])
    return {source for *_, kind, source in rows if kind != Link.Kind.CITES}


def _targets(ids: list[int]) -> dict[int, dict[int, int | None]]:
    targets: dict[int, dict[int, int | None]] = {pk: {} for pk in ids}
    links = Link.objects.filter(source__in=ids).exclude(kind=Link.Kind.CITES).order_by("target_key")
    for source, kind, target in links.values_list("source", "kind", "target"):
        if target != source:
            targets[source][kind] = targets[source].get(kind) or target
    return targets


def _openers(above: dict[int, int]) -> dict[int, int]:
    """The top of each chain of replies. A circle of replies is cut where it was entered."""
    openers: dict[int, int] = {}
    for ids in chunks(set(above.values()) - above.keys()):
        openers |= {pk: thread or pk for pk, thread in Article.objects.filter(pk__in=ids).values_list("pk", "thread")}
    for start in sorted(above):
        chain: dict[int, None] = {}
        at = start
        while at not in openers and at not in chain:
            chain[at] = None
            at = above[at]
        openers |= dict.fromkeys(chain, openers.get(at, at))
    return {pk: openers[pk] for pk in above}
