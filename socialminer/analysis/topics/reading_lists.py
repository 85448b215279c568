"""Reading lists, in the paper's three modes. Authority is joined here, when a list is read."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from socialminer.analysis.topics.models import Run, Topic, TopicMembership
from socialminer.analysis.topics.runs import window_of
from socialminer.corpus.db import by_code_point, id_list
from socialminer.corpus.models import AUTHORITY, Article, Domain
from socialminer.corpus.select import columns
from socialminer.corpus.select.columns import ColumnTable, Mask
from socialminer.corpus.select.paging import authorities, in_order
from socialminer.corpus.select.request_cache import cached_per_request
from socialminer.corpus.select.selection import Selection
from socialminer.mining.query.compose import from_groups
from socialminer.mining.reading_order import Pick, ReadingCandidate, ReadingOrder, ReadingRanks, reading_order
from socialminer.mining.topics.types import TopicTerm

CANDIDATE_COLUMNS = ("title", "lead", "copy_key", "published", AUTHORITY, "cited_by", "outlet__listed_by", "engagement")
READING_FIELDS = ("day", "outlet", "family", "link_authority", "engagement", "fit", "in_thread")
_SPARE = 20


@dataclass(frozen=True, slots=True)
class ReadingItem:
    article: Article
    copies: tuple[int, ...]  # The ids of its other copies in the list.
    reason: str
    among: "ReadingList" = field(compare=False, repr=False)

    @property
    def is_earliest(self) -> bool:
        return self.article == self.among.earliest


class ReadingList:
    """Ranked articles, one for each set of copies. A slice reads the list only as far as its own end.

    A Paginator can take it.
    """

    def __init__(self, domain: Domain, table: ColumnTable) -> None:
        """The table has the READING_FIELDS."""
        self._table = table
        self._standings = ReadingRanks(table["family"], authorities(domain, table), table["fit"], table["engagement"])
        self._order: ReadingOrder | None = None
        self.total = len(table)  # Copies included.

    def __len__(self) -> int:
        return len(self._standings)

    def __iter__(self) -> Iterator[ReadingItem]:
        return iter(self[:])

    def __getitem__(self, part: slice) -> list[ReadingItem]:
        picks = self._picks(part.indices(len(self))[1])[part]
        articles = {article.pk: article for article in in_order([pick.candidate.id for pick in picks])}
        return [
            ReadingItem(article, pick.copies, pick.reason, self)
            for pick in picks
            if (article := articles.get(pick.candidate.id))
        ]

    @property
    def basis(self) -> str:
        return (self._order or self._read(self._standings.head(1))).basis

    @cached_property
    def earliest(self) -> Article | None:
        days = self._table["day"]
        # An article without a time counts from midnight UTC, which may lie in the day before its own.
        first = self._table.ids[(days > 0) & (days <= days[days > 0].min() + 1)] if days.any() else days[:0]
        articles = Article.objects.filter(pk__in=id_list(first.tolist())).select_related("outlet", "author")
        return articles.order_by("published", by_code_point("title"), "pk").first()

    def _picks(self, count: int) -> list[Pick]:
        """Headlines that repeat one above are moved to the end, so a head may turn out too short."""
        size = count + _SPARE
        while True:
            head = self._standings.head(size)
            picks, leading = self._read(head).picks[:count], set(self._table.ids[head].tolist())
            if head.all() or (len(picks) == count and all(p.candidate.id in leading and not p.repeats for p in picks)):
                return picks
            size *= 4

    def _read(self, head: Mask) -> ReadingOrder:
        rows = head | self._standings.extremes()
        fits = dict(zip(self._table.ids[rows].tolist(), self._table["fit"][rows].tolist(), strict=True))
        found = Article.objects.filter(pk__in=id_list(fits)).values_list("pk", *CANDIDATE_COLUMNS)
        self._order = reading_order(candidate(pk, values)._replace(fit=fits[pk]) for pk, *values in found)
        return self._order


def terms_query(terms: Sequence[TopicTerm], *, require_all: bool = True) -> str:
    return from_groups([term.forms for term in terms], require_all=require_all)


def reading_list(domain: Domain, topic: Topic, query: str = "", *, whole_run: bool = False) -> ReadingList:
    """The topic's articles, those of them that match the query, or the run's that match it."""
    table = window_of(domain, topic.run).but(query=query).table(*READING_FIELDS)
    fits = dict(topic.memberships.values_list("article", "fit"))
    table = table if whole_run else table.take(table.holding(np.fromiter(fits, np.int64)))
    to_topic = np.array([fits.get(pk, 0) for pk in table.ids.tolist()])
    return ReadingList(domain, replace(table, arrays={**table.arrays, "fit": to_topic}))


def reading_list_of(selection: Selection) -> ReadingList:
    """Any articles, such as a story's. Each one's fit is its best to any topic, and a large topic counts for more."""
    return ReadingList(selection.domain, reading_table(selection))


@cached_per_request
def reading_table(selection: Selection) -> ColumnTable:
    """In two steps, because these columns are wide and a story often lies in few blocks."""
    return columns.extend(selection.domain.pk, selection.table("day", "story"), *READING_FIELDS)


def reading_orders(run: Run, candidates: Mapping[int, ReadingCandidate]) -> dict[int, ReadingOrder]:
    """By topic id, the order of each of the run's topics that holds some of these articles."""
    members = defaultdict(list)
    for topic, article, fit in TopicMembership.objects.filter(topic__run=run).values_list("topic", "article", "fit"):
        if one := candidates.get(article):
            members[topic].append(one._replace(fit=fit))
    return {topic: reading_order(held) for topic, held in members.items()}


def candidate(pk: int, values: Sequence[Any]) -> ReadingCandidate:
    """From the values of CANDIDATE_COLUMNS."""
    title, lead, copy_key, published, authority, cited_by, listed_by, engagement = values
    return ReadingCandidate(pk, title or lead, copy_key, published, authority, cited_by, listed_by or 0, 0, engagement)
