"""Joining links to their targets and replies to their threads, whichever end arrived first."""

from collections.abc import Collection, Iterable

from django.db.models import OuterRef, Subquery

from socialminer.corpus.bulk import update_rows
from socialminer.corpus.changes import Change
from socialminer.corpus.models import Article, ArticleKey, Link
from socialminer.corpus.sql import id_list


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
