"""A selection's link and reply networks: among articles, among outlets and among authors.

Articles that are at neither end of a link are left out. A reply that is only context is in, marked as not selected.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from django.db.models import Q

from socialminer.analysis.authority import citations, listings
from socialminer.corpus.bulk import chunks
from socialminer.corpus.keys import hashed
from socialminer.corpus.models import Article, Author, Outlet, Standing
from socialminer.corpus.public_ids import ID_COLUMNS, PublicIds
from socialminer.corpus.selection import Selection
from socialminer.corpus.sql import id_list
from socialminer.reports.columns import moment, with_scores

Row = dict[str, Any]
Edge = tuple[str, str, int, int]  # The type of both ends, the relation, the source and the target.

_FACTS = {
    "url": "url",
    "outlet": "outlet__name",
    "author": "author__name",
    "channel": "channel",
    "story": "story__name",
}


class Network:
    def __init__(self, selection: Selection, ids: PublicIds) -> None:
        self.selection, self._ids = selection, ids
        self._names: dict[tuple[str, int], str] = {}

    def nodes(self) -> Iterator[Row]:
        for kind, read in (("article", self._articles), ("outlet", self._outlets), ("author", self._authors)):
            ends = {pk for edge in self._edges if edge[0] == kind for pk in edge[2:]}
            for chunk in chunks(sorted(ends), 2000):
                for pk, node in read(chunk):
                    self._names[kind, pk] = node["id"]
                    yield node | {"type": kind}

    def edges(self) -> Iterator[Row]:
        """Between the nodes that `nodes` gave."""
        for (kind, relation, *ends), weight in sorted(self._edges.items()):
            source, target = (self._names.get((kind, pk)) for pk in ends)
            if source and target:
                yield {"source": source, "target": target, "relation": relation, "weight": weight}

    @cached_property
    def _edges(self) -> Counter[Edge]:
        domain, selected = self.selection.domain, self.selection.articles().values("pk")
        edges: Counter[Edge] = Counter()
        cited = citations(domain).filter(Q(source__in=selected) | Q(target__in=selected))
        for source, target, *outlets in cited.values_list(
            "source", "target", "source__outlet", "target__outlet"
        ).distinct():
            edges["article", "cites", source, target] = 1
            if all(outlets):
                edges["outlet", "cites", outlets[0], outlets[1]] += 1

        visible = domain.articles.filter(standing__lte=Standing.CONTEXT, parent__standing__lte=Standing.CONTEXT)
        replies = visible.filter(Q(pk__in=selected) | Q(thread__in=selected))
        for source, target, author, answered in replies.values_list(
            "pk", "parent", "author", "parent__author"
        ).iterator():
            edges["article", "replies", source, target] = 1
            if author and answered and author != answered:
                edges["author", "replies", author, answered] += 1

        listed = listings(domain)
        if self.selection != Selection(domain):
            listed = listed.filter(source__in=self.selection.articles().values("outlet"))
        edges.update(("outlet", "lists", *pair) for pair in listed.values_list("source", "target"))
        return edges

    def _articles(self, pks: list[int]) -> Iterator[tuple[int, Row]]:
        articles = with_scores(Article.objects.filter(pk__in=id_list(pks)), self.selection).order_by("pk")
        for row in articles.values_list(*ID_COLUMNS, "tone", "score", *_FACTS.values()):
            pk, _, _, title, lead, published, sentiment, authority, *facts = row
            node = {
                "id": self._ids.of(row),
                "label": title or lead[:80],
                "sentiment": sentiment,
                "authority": authority,
            }
            node |= {"published": moment(published), "selected": pk in self._selected}
            yield pk, node | dict(zip(_FACTS, facts, strict=True))

    def _outlets(self, pks: list[int]) -> Iterator[tuple[int, Row]]:
        for one in Outlet.objects.filter(pk__in=id_list(pks)).order_by("pk"):
            yield (
                one.pk,
                {"id": node_id("outlet", one.key), "label": one.name, "url": one.url, "authority": one.authority},
            )

    def _authors(self, pks: list[int]) -> Iterator[tuple[int, Row]]:
        for one in Author.objects.filter(pk__in=id_list(pks)).order_by("pk"):
            yield one.pk, {"id": node_id("author", one.key), "label": one.name}

    @cached_property
    def _selected(self) -> set[int]:
        return set(self.selection.articles().values_list("pk", flat=True))


def node_id(kind: str, key: str) -> str:
    return f"{kind}:{hashed(key) % 2**64:016x}"
