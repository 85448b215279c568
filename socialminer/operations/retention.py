"""Deleting the articles that are older than a domain keeps them."""

from datetime import date

from django.db.models import Exists, OuterRef, Q, QuerySet

from socialminer.corpus.changes import changing
from socialminer.corpus.ingest.removal import delete_unused_names
from socialminer.corpus.models import Article, Domain, Sighting, SkippedRow, Standing
from socialminer.jobs.leases import Assignment
from socialminer.monitoring.models import FetchTask
from socialminer.operations.forgetting import forget


def older_than(domain: Domain, first_day: date) -> QuerySet[Article]:
    """An undated article is as old as its first sighting."""
    stored = domain.articles.filter(standing__in=[each for each in Standing if each != Standing.MERGED])
    seen_before = Sighting.objects.filter(article=OuterRef("pk"), batch__created_at__date__lt=first_day)
    is_old = Exists(seen_before) | Q(first_seen__date__lt=first_day)
    return stored.filter(day__lt=first_day) | stored.filter(is_old, day=None)


def expire(assignment: Assignment) -> None:
    domain = Domain.objects.filter(pk=assignment.domain_id).first()
    if domain is None or (first_day := domain.first_kept_day()) is None:
        return
    expired = older_than(domain, first_day)
    if expired.exists() and first_day > (domain.expired_before or date.min):
        # First, so that these days never look quiet, even if the limit is lifted.
        Domain.objects.filter(pk=domain.pk).update(expired_before=first_day)
    forget(assignment, domain, expired, expired=True)
    with assignment.publishing(), changing(domain):
        SkippedRow.objects.filter(batch__source__domain=domain, batch__created_at__date__lt=first_day).delete()
        FetchTask.objects.filter(source__domain=domain, dated__date__lt=first_day).delete()
        delete_unused_names(domain)
