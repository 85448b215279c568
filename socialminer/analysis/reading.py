"""Reading lists, in the paper's three modes. Authority is joined here, when a list is read."""

from collections.abc import Sequence

from django.db.models import F, OuterRef, QuerySet, Subquery

from socialminer.analysis.models import Membership, Topic
from socialminer.analysis.runs import members_of, window_of
from socialminer.corpus.models import AUTHORITY, Article, Domain
from socialminer.mining.query.compose import from_groups
from socialminer.mining.topics.types import Term


def terms_query(terms: Sequence[Term], *, require_all: bool = True) -> str:
    return from_groups([term.forms for term in terms], require_all=require_all)


def reading_list(domain: Domain, topic: Topic, query: str = "", *, whole_run: bool = False) -> QuerySet[Article]:
    """The topic's articles, those of them that match the query, or the run's that match it."""
    articles = window_of(domain, topic.run).but(query=query).articles()
    position = Membership.objects.filter(topic=topic, article=OuterRef("pk")).values("position")
    found = articles if whole_run else members_of(topic, articles)
    ranked = found.alias(rank=AUTHORITY, position=Subquery(position)).select_related("outlet", "author")
    return ranked.order_by("-rank", F("position").asc(nulls_last=True), "published", "title")
