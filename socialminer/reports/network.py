"""A selection's link and reply networks: among articles, among outlets and among authors.

Articles that are at neither end of a link are left out. A reply that is only context is in, marked as not selected.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from django.db.models import Q

from socialminer.analysis.authority import citations, listings
from socialminer.corpus.db import either, id_list
from socialminer.corpus.ingest.keys import hashed
from socialminer.corpus.models import AUTHORITY, Article, Author, Link, Outlet, Standing
from socialminer.corpus.select.export import PublicIds, moment, sentiment_column
from socialminer.corpus.select.selection import Selection

Row = dict[str, Any]
Pairs = Counter[tuple[int, int]]  # The weight of each edge, by its source and target.

_FACTS = {
    "url": "url",
    "outlet": "outlet__name",
    "author": "author__name",
    "channel": "channel",
    "story": "story__name",
    "authority": AUTHORITY,
}


class Network:
    """Holds the edges and the nodes' ids. All else is given out as it is read."""

    def __init__(self, selection: Selection, ids: PublicIds) -> None:
        self.selection, self._ids = selection, ids
        self._names: dict[str, dict[int, str]] = {}

    def nodes(self) -> Iterator[Row]:
        for kind, read in (("article", self._articles), ("outlet", self._outlets), ("author", self._authors)):
            ends = {pk for (of, _), pairs in self._edges.items() if of == kind for pair in pairs for pk in pair}
            names = self._names[kind] = {}
            for pk, node in read(sorted(ends)):
                names[pk], node["type"] = node["id"], kind
                yield node

    def edges(self) -> Iterator[Row]:
        """Between the nodes that `nodes` gave."""
        for (kind, relation), pairs in self._edges.items():
            names = self._names.get(kind, {})
            for pair in sorted(pairs):
                if (source := names.get(pair[0])) and (target := names.get(pair[1])):
                    yield {"source": source, "target": target, "relation": relation, "weight": pairs[pair]}

    @cached_property
    def _edges(self) -> dict[tuple[str, str], Pairs]:
        """By the type of both ends, and the relation."""
        (cites, outlets), (replies, authors) = self._citations(), self._replies()
        listed = listings(self.selection.domain)
        if self.selection != Selection(self.selection.domain):
            listed = listed.filter(source__in=self.selection.articles().values("outlet"))
        return {
            ("article", "cites"): cites,
            ("article", "replies"): replies,
            ("author", "replies"): authors,
            ("outlet", "cites"): outlets,
            ("outlet", "lists"): Counter(listed.values_list("source", "target")),
        }

    def _citations(self) -> tuple[Pairs, Pairs]:
        selected = self.selection.articles().values("pk")
        cited = citations(self.selection.domain, either(Link, Q(source__in=selected), Q(target__in=selected)))
        between_outlets = cited.outlets[cited.outlets.all(axis=1)]
        return Pairs(map(tuple, cited.articles.tolist())), Pairs(map(tuple, between_outlets.tolist()))

    def _replies(self) -> tuple[Pairs, Pairs]:
        selected = self.selection.articles().values("pk")
        shown = self.selection.domain.articles.filter(
            standing__lte=Standing.CONTEXT, parent__standing__lte=Standing.CONTEXT
        )
        replies = shown.filter(either(Article, Q(pk__in=selected, parent__isnull=False), Q(thread__in=selected)))
        articles, authors = Pairs(), Pairs()
        for reply, parent, author, answered in replies.values_list(
            "pk", "parent", "author", "parent__author"
        ).iterator():
            articles[reply, parent] = 1
            if author and answered and author != answered:
                authors[author, answered] += 1
        return articles, authors

    def _articles(self, pks: list[int]) -> Iterator[tuple[int, Row]]:
        selected = set(self.selection.articles(pks).values_list("pk", flat=True))
        columns = ("title", "lead", "published", sentiment_column(self.selection), *_FACTS.values())
        for name, pk, _, title, lead, published, sentiment, *facts in self._ids.rows(
            Article.objects.filter(pk__in=id_list(pks)), *columns
        ):
            node = {"id": name, "label": title or lead[:80], "sentiment": sentiment, "published": moment(published)}
            yield pk, node | dict(zip(_FACTS, facts, strict=True), selected=pk in selected)

    def _outlets(self, pks: list[int]) -> Iterator[tuple[int, Row]]:
        outlets = Outlet.objects.filter(pk__in=id_list(pks)).order_by("pk")
        for pk, key, name, url, authority in outlets.values_list("pk", "key", "name", "url", "authority").iterator():
            yield pk, {"id": node_id("outlet", key), "label": name, "url": url, "authority": authority}

    def _authors(self, pks: list[int]) -> Iterator[tuple[int, Row]]:
        authors = Author.objects.filter(pk__in=id_list(pks)).order_by("pk")
        for pk, key, name in authors.values_list("pk", "key", "name").iterator():
            yield pk, {"id": node_id("author", key), "label": name}


def node_id(kind: str, key: str) -> str:
    return f"{kind}:{hashed(key) % 2**64:016x}"
