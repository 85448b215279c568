"""Reading lists, in the paper's three modes. Authority is joined here, when a list is read."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import F, FloatField, Max, QuerySet
from django.db.models.functions import Sqrt

from socialminer.analysis.models import Membership, Run, Topic
from socialminer.analysis.runs import members_of, window_of
from socialminer.corpus.models import AUTHORITY, Article, Domain
from socialminer.corpus.paging import in_order
from socialminer.mining.query.compose import from_groups
from socialminer.mining.reading import Candidate, ReadingOrder, reading_order
from socialminer.mining.topics.types import Term

CANDIDATE_COLUMNS = ("title", "lead", "copy_key", "published", AUTHORITY, "cited_by", "outlet__listed_by", "engagement")


@dataclass(frozen=True, slots=True)
class Reading:
    article: Article
    copies: tuple[int, ...]  # The ids of its other copies in the list.
    reason: str
    is_earliest: bool


class ReadingList:
    """Ranked articles, one for each set of copies. A slice loads only its own articles, so a Paginator can take it."""

    def __init__(self, order: ReadingOrder) -> None:
        self._order = order
        self.total = order.total  # Copies included.
        self.basis = order.basis

    def __len__(self) -> int:
        return len(self._order.picks)

    def __iter__(self) -> Iterator[Reading]:
        return iter(self[:])

    def __getitem__(self, part: slice) -> list[Reading]:
        picks = self._order.picks[part]
        articles = {article.pk: article for article in in_order([pick.candidate.id for pick in picks])}
        return [
            Reading(article, pick.copies, pick.reason, pick.candidate is self._order.earliest)
            for pick in picks
            if (article := articles.get(pick.candidate.id))
        ]

    def earliest(self) -> Article | None:
        first = self._order.earliest
        return next(iter(in_order([first.id])), None) if first else None


def terms_query(terms: Sequence[Term], *, require_all: bool = True) -> str:
    return from_groups([term.forms for term in terms], require_all=require_all)


def reading_list(domain: Domain, topic: Topic, query: str = "", *, whole_run: bool = False) -> ReadingList:
    """The topic's articles, those of them that match the query, or the run's that match it."""
    articles = window_of(domain, topic.run).but(query=query).articles()
    fits = dict(topic.memberships.values_list("article", "fit"))
    return _ranked(articles if whole_run else members_of(topic, articles), fits)


def reading_list_of(articles: QuerySet[Article]) -> ReadingList:
    """Any articles, such as a story's. Each one's fit is its best to any topic, and a large topic counts for more."""
    memberships = Membership.objects.filter(article__in=articles.values("pk"), topic__run__profile__active=True)
    weighed = F("fit") * Sqrt("topic__size", output_field=FloatField())  # Small topics are the tightest.
    return _ranked(articles, dict(memberships.values_list("article").annotate(best=Max(weighed))))


def reading_orders(run: Run, candidates: Mapping[int, Candidate]) -> dict[int, ReadingOrder]:
    """By topic id, the order of each of the run's topics that holds some of these articles."""
    members = defaultdict(list)
    for topic, article, fit in Membership.objects.filter(topic__run=run).values_list("topic", "article", "fit"):
        if one := candidates.get(article):
            members[topic].append(one._replace(fit=fit))
    return {topic: reading_order(held) for topic, held in members.items()}


def candidate(pk: int, values: Sequence[Any]) -> Candidate:
    """From the values of CANDIDATE_COLUMNS."""
    title, lead, copy_key, published, authority, cited_by, listed_by, engagement = values
    return Candidate(pk, title or lead, copy_key, published, authority, cited_by, listed_by or 0, 0, engagement)


def _ranked(articles: QuerySet[Article], fits: dict[int, float]) -> ReadingList:
    return ReadingList(reading_order(one._replace(fit=fits.get(one.id, 0)) for one in _candidates(articles)))


def _candidates(articles: QuerySet[Article]) -> Iterator[Candidate]:
    return (candidate(pk, values) for pk, *values in articles.values_list("pk", *CANDIDATE_COLUMNS))
