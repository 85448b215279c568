"""What the JSON and the graph say of every article."""

from datetime import datetime

from django.db.models import F, OuterRef, QuerySet, Subquery

from socialminer.corpus.models import AUTHORITY, Article
from socialminer.corpus.selection import Selection
from socialminer.corpus.workbench.models import RivalSentiment


def with_scores(articles: QuerySet[Article], selection: Selection) -> QuerySet[Article]:
    """Adds `score`, the authority, and `tone`, the sentiment towards the selection's brand."""
    towards = RivalSentiment.objects.filter(rival=selection.rival, article=OuterRef("pk")).values("sentiment")
    return articles.annotate(score=AUTHORITY, tone=Subquery(towards) if selection.rival else F("sentiment"))


def moment(published: datetime | None) -> str | None:
    """The store gives times in UTC."""
    return f"{published.isoformat()[:19]}Z" if published else None
