"""Deciding which sightings are one article."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import F

from socialminer.corpus import index
from socialminer.corpus.changes import Change
from socialminer.corpus.models import Article, ArticleKey, Batch, Link, Sighting
from socialminer.corpus.sightings import Seen
from socialminer.corpus.sql import id_list


@dataclass(slots=True)
class Arrival:
    batch: Batch
    seen: Seen
    identity: list[int]
    keys: list[int]  # Its identity, and its id within its file.


def known_keys(change: Change, keys: set[int]) -> dict[int, int]:
    """The stored article of each key that has one."""
    return dict(ArticleKey.objects.filter(domain=change.domain, key__in=id_list(keys)).values_list("key", "article"))


def group(arrivals: list[Arrival], known: dict[int, int]) -> list[tuple[set[int], list[Arrival]]]:
    """Arrivals that are one article, through any chain of shared keys, with the stored articles that they are too."""
    leader: dict[object, object] = {}

    def find(node: object) -> object:
        while (above := leader.get(node, node)) != node:
            leader[node] = node = leader.get(above, above)
        return node

    for arrival in arrivals:
        first = arrival.identity[0]
        for other in (*arrival.identity[1:], *((known[key],) for key in arrival.identity if key in known)):
            leader[find(other)] = find(first)
    groups: dict[object, tuple[set[int], list[Arrival]]] = defaultdict(lambda: (set(), []))
    for arrival in arrivals:
        stored, members = groups[find(arrival.identity[0])]
        stored.update(known[key] for key in arrival.identity if key in known)
        members.append(arrival)
    return list(groups.values())


def merge(change: Change, survivor: int, others: set[int]) -> None:
    """A new sighting has shown that stored articles are one. The others stay as aliases, so their ids still lead on."""
    change.include_ids([survivor, *others])
    merged = Article.objects.filter(pk__in=others)
    for flag in ("hidden", "overruled"):
        if merged.filter(**{flag: True}).exists():
            Article.objects.filter(pk=survivor).update(**{flag: True})
    for model in (Sighting, ArticleKey):
        model.objects.filter(article__in=others).update(article=survivor)
    Link.objects.filter(source__in=others, listed_in=None).delete()
    Link.objects.filter(source__in=others).update(source=survivor)
    Link.objects.filter(target__in=others).update(target=survivor)
    for relation in ("parent", "thread", "merged_into"):
        Article.objects.filter(**{f"{relation}__in": others}).update(**{relation: survivor})
        Article.objects.filter(pk=survivor, **{relation: F("pk")}).update(**{relation: None})
    merged.update(merged_into=survivor, parent=None, thread=None, story=None)
    index.remove(list(others))
