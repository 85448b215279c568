"""Reading stored runs."""

from django.db.models import QuerySet

from socialminer.analysis.topics.models import Run, TopicMembership
from socialminer.corpus.models import Article, Domain
from socialminer.corpus.select.selection import Selection


def runs_of(selection: Selection) -> QuerySet[Run]:
    """The domain's current runs that overlap the selection's dates, oldest first."""
    runs = Run.objects.filter(profile__domain=selection.domain, profile__active=True, size__gt=0)
    if selection.start:
        runs = runs.filter(end__gte=selection.start)
    if selection.end:
        runs = runs.filter(start__lte=selection.end)
    return runs.order_by("start")


def window_of(domain: Domain, run: Run) -> Selection:
    return Selection(domain, run.start, run.end)


def is_finished(domain: Domain, run: Run) -> bool:
    return run.end < domain.today()


def without_topic(run: Run, articles: QuerySet[Article]) -> QuerySet[Article]:
    return articles.exclude(pk__in=TopicMembership.objects.filter(topic__run=run).values("article"))
