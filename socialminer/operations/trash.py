"""Deleting a domain so that it can be brought back for a while."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from socialminer.accounts.models import Role, User
from socialminer.corpus.db import chunks, delete_rows
from socialminer.corpus.domains import LONGEST_NAME, delete_domain
from socialminer.corpus.ingest.pipeline import CHUNK_ROWS
from socialminer.corpus.models import Article, Domain
from socialminer.corpus.select import index
from socialminer.errors import UserError
from socialminer.jobs.leases import Assignment
from socialminer.jobs.models import Job
from socialminer.jobs.requests import JobRequest, interrupt, request, wake
from socialminer.operations.work import PURGE
from socialminer.reports.downloads import discard_downloads

KEPT_FOR = timedelta(days=30)


def put_in_trash(domain: Domain) -> None:
    """It disappears from every page, command and link, and all work on it stops."""
    now = timezone.now()
    with transaction.atomic():
        interrupt(Job.objects.filter(domain_id=domain.pk))
        Domain.objects.filter(pk=domain.pk).update(deleted_at=now)
        _purge_at(domain, now + KEPT_FOR)


def trash_of(user: User) -> QuerySet[Domain]:
    """The deleted domains that this user can still bring back."""
    owned = Domain.with_deleted.filter(team__memberships__user=user, team__memberships__role=Role.OWNER)
    waiting = Job.objects.filter(kind=PURGE.name, not_before__gt=timezone.now())
    return owned.filter(pk__in=waiting.values("domain_id")).order_by("-deleted_at")


def bring_back(domain: Domain) -> None:
    with transaction.atomic():
        if not Job.objects.filter(kind=PURGE.name, domain_id=domain.pk, not_before__gt=timezone.now()).delete()[0]:
            raise UserError(f"It is too late: “{domain.name}” is being deleted for good.")
        taken = {name.casefold() for name in domain.team.domains.values_list("name", flat=True)}
        if domain.name.casefold() in taken:
            domain.name = f"{domain.name[: LONGEST_NAME - 30]} (deleted {domain.deleted_at:%Y-%m-%d %H:%M})"
        domain.deleted_at = None
        domain.save(update_fields=["name", "deleted_at"])
        wake()


def purge_now(domain: Domain) -> None:
    _purge_at(domain, timezone.now())


def purge(assignment: Assignment) -> None:
    domain = Domain.with_deleted.exclude(deleted_at=None).filter(pk=assignment.domain_id).first()
    if domain is None:
        return
    # In short transactions, aliases first, so that a large domain holds nobody up.
    for articles in (domain.articles.exclude(merged_into=None), domain.articles.all()):
        for ids in chunks(sorted(articles.values_list("pk", flat=True)), CHUNK_ROWS):
            with assignment.publishing():
                index.remove(ids)
                delete_rows(Article.objects.filter(pk__in=ids))
    with assignment.publishing():
        delete_domain(domain)
    discard_downloads(domain.pk)
    index.purge()


def _purge_at(domain: Domain, when: datetime) -> None:
    request(PURGE, JobRequest(str(domain.pk), domain.pk, version=when.isoformat(), not_before=when))
