"""Erasing one author from a domain. Only hashes remain, by which they are kept from coming back."""

from collections.abc import Iterable

from django.db import transaction

from socialminer.analysis.conversations.work import KINDS as STUDIES
from socialminer.corpus.changes import changing
from socialminer.corpus.keys import person_key
from socialminer.corpus.models import Article, ArticleKey, Author, Domain, Link, SkippedRow, Tombstone
from socialminer.corpus.names import author_key, channel_of
from socialminer.corpus.removal import delete_unused_names
from socialminer.corpus.sightings import read_record
from socialminer.corpus.sql import id_list
from socialminer.jobs.leases import Assignment
from socialminer.jobs.models import Job
from socialminer.jobs.requests import Wanted, interrupt, request
from socialminer.monitoring.models import Errand
from socialminer.operations.forgetting import forget
from socialminer.operations.work import ERASE
from socialminer.reports.erasing import erase_author
from socialminer.sources.outlets import outlet_of
from socialminer.sources.records import Record


def erase(author: Author) -> None:
    with transaction.atomic():
        interrupt(Job.objects.filter(domain_id=author.domain_id))
        _bury(author.domain, [person_key(author.key)])
        request(ERASE, Wanted(str(author.pk), author.domain_id, arguments={"author_id": author.pk}))


def run_erasure(assignment: Assignment, author_id: int) -> None:
    author = Author.objects.select_related("domain").filter(pk=author_id).first()
    if author is None:
        return
    domain = author.domain

    def bury_keys(ids: list[int]) -> None:
        # A service that gives no bylines would otherwise bring the same articles back.
        _bury(domain, ArticleKey.objects.filter(article__in=ids).values_list("key", flat=True))
        Link.objects.filter(target__in=ids, kind=Link.Kind.CITES).delete()

    erase_author(author)
    forget(assignment, domain, Article.objects.filter(author=author), bury_keys)
    with assignment.publishing(), changing(domain) as change:
        change.happened = True
        SkippedRow.objects.filter(batch__source__domain=domain, content__icontains=author.name).update(content="")
        _delete_errands(author)
        domain.studies.all().delete()
        Job.objects.filter(kind__in=[kind.name for kind in STUDIES], domain_id=domain.pk).delete()
        author.delete()
        delete_unused_names(domain)


def _delete_errands(author: Author) -> None:
    """The results that wait to be checked hold their text. Those that merely name the author are other people's."""
    errands = Errand.objects.filter(source__domain=author.domain, details__has_key="record")
    records = ((pk, read_record(details["record"])) for pk, details in errands.values_list("pk", "details").iterator())
    theirs = [pk for pk, record in records if _byline_key(record) == author.key]
    Errand.objects.filter(pk__in=id_list(theirs)).delete()


def _byline_key(record: Record) -> str:
    return author_key(record.author, channel_of(record, outlet_of(record.url, record.site, record.outlet_url)))


def _bury(domain: Domain, keys: Iterable[int]) -> None:
    Tombstone.objects.bulk_create([Tombstone(domain=domain, key=key) for key in keys], ignore_conflicts=True)
