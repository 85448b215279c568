"""Deleting articles together with what was derived from their words. Topics, stories and themes are then redone."""

from collections.abc import Callable

from django.db.models import QuerySet

from socialminer.alerts.forgetting import forgetting_alerts
from socialminer.analysis.stories.forgetting import excuse_runs, forget_articles
from socialminer.corpus.changes import changing
from socialminer.corpus.db import chunks
from socialminer.corpus.ingest.pipeline import CHUNK_ROWS
from socialminer.corpus.ingest.removal import delete_articles
from socialminer.corpus.models import Article, Domain, RivalStory
from socialminer.jobs.leases import Assignment


def forget(
    assignment: Assignment,
    domain: Domain,
    articles: QuerySet[Article],
    before: Callable[[list[int]], None] | None = None,
    *,
    expired: bool = False,
) -> None:
    """`before` sees each chunk of ids in the transaction that deletes it."""
    # Listed once: asking for the next few each time would walk over all the rows deleted so far.
    doomed, done = sorted(articles.values_list("pk", flat=True)), 0
    for ids in chunks(doomed, CHUNK_ROWS):
        with assignment.publishing(), changing(domain) as change:
            if before:
                before(ids)
            if expired:
                excuse_runs(change)
            with forgetting_alerts(domain, ids):
                forget_articles(domain, ids, expired=expired)
            RivalStory.objects.filter(articles__in=ids).delete()
            delete_articles(change, ids)
        assignment.report(done := done + len(ids), len(doomed))
