"""Taking articles that are deleted for good out of the alerts that quote them."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import Q

from socialminer.alerts.models import Alert, Kind
from socialminer.alerts.recipients import stop
from socialminer.alerts.rules import matches_in_words, newest_first
from socialminer.corpus.db import id_list
from socialminer.corpus.models import Article, Domain
from socialminer.wording import listed

EMPTIED = "Its articles have since been deleted"


@contextmanager
def forgetting_alerts(domain: Domain, article_ids: list[int]) -> Iterator[None]:
    """Let the stories forget the articles inside it, and delete the articles afterwards.

    An alert keeps what others wrote, and goes on to those who still wait for it. One that has nothing left goes to
    nobody. Its row stays, so that its event does not alert again.
    """
    doomed = Article.objects.filter(pk__in=id_list(article_ids))
    # An analyst may have moved an article out of the story that took its name from it.
    naming = Q(stories__in=doomed.values("story")) | Q(stories__in=doomed.values("placement__story"))
    quoting = list(domain.alerts.filter(Q(articles__in=doomed) | naming).distinct())
    yield
    for alert in quoting:
        words = _without(alert, article_ids)
        alert.title, alert.lines = words or (EMPTIED, [])
        alert.save(update_fields=["title", "lines"])
        if words is None:
            stop(alert.deliveries.all(), "Its articles were deleted.")


def _without(alert: Alert, article_ids: list[int]) -> tuple[str, list[str]] | None:
    """Stories go by their present names: an earlier one may have come from the deleted words."""
    if alert.kind == Kind.SEARCH:
        ids = newest_first(alert.articles.exclude(pk__in=id_list(article_ids)))
        return matches_in_words(alert.title.rpartition(": ")[0], ids) if ids else None
    names = [story.name for story in alert.stories.order_by("pk")]
    if not names or alert.title == EMPTIED:
        return None
    if alert.kind == Kind.STORY:
        return f"{alert.title.partition(': ')[0]}: {names[0]}", alert.lines
    quoted = listed([f"“{name}”" for name in names])
    return alert.title, [f"Among its stories {'are' if len(names) > 1 else 'is'} {quoted}.", *alert.lines[1:]]
