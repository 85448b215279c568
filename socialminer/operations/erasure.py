"""Erasing one author from a domain. Only hashes remain, by which they are kept from coming back."""

import re
from collections.abc import Iterable

from django.db import transaction
from django.db.models import Case, Count, Q, QuerySet, When

from socialminer.analysis.conversations.work import KINDS as STUDIES
from socialminer.analysis.tone.corrections import forget_lessons
from socialminer.analysis.topics.models import Topic
from socialminer.corpus.changes import changing
from socialminer.corpus.db import id_list
from socialminer.corpus.ingest.authors_and_outlets import byline_key
from socialminer.corpus.ingest.keys import person_key
from socialminer.corpus.ingest.removal import delete_unused_names, row_keys
from socialminer.corpus.ingest.sightings import read_record
from socialminer.corpus.models import Article, ArticleKey, Author, Domain, Link, SkippedRow, Tombstone
from socialminer.corpus.select import index
from socialminer.jobs.leases import Assignment
from socialminer.jobs.models import Job
from socialminer.jobs.requests import JobRequest, interrupt, request
from socialminer.monitoring.models import FetchTask
from socialminer.operations.forgetting import forget
from socialminer.operations.work import ERASE
from socialminer.reports.frozen.erasing import erase_author


def authors_named(domain: Domain, part_of_name: str) -> QuerySet[Author]:
    """Those with exactly this name first, and then those who wrote most."""
    named = domain.authors.filter(Q(name__icontains=part_of_name) | Q(key__contains=part_of_name.casefold()))
    is_other = Case(When(name__iexact=part_of_name, then=0), default=1)
    return named.annotate(written=Count("articles")).order_by(is_other, "-written", "name")


def erase(author: Author) -> None:
    with transaction.atomic():
        interrupt(Job.objects.filter(domain_id=author.domain_id))
        _bury(author.domain, [person_key(author.key)])
        request(ERASE, JobRequest(str(author.pk), author.domain_id, arguments={"author_id": author.pk}))


def run_erasure(assignment: Assignment, author_id: int) -> None:
    if author := Author.objects.select_related("domain").filter(pk=author_id).first():
        erase_author(author)
        _delete_from_store(assignment, author)
    index.purge()  # Also when an earlier try got as far as deleting the author.


def _delete_from_store(assignment: Assignment, author: Author) -> None:
    domain = author.domain

    def clear_references(ids: list[int]) -> None:
        # A service that gives no bylines would otherwise bring the same articles back.
        _bury(domain, ArticleKey.objects.filter(article__in=ids).values_list("key", flat=True))
        _bury(domain, row_keys(ids))
        Link.objects.filter(target__in=ids, kind=Link.Kind.CITES).delete()
        forget_lessons(domain, ids)
        # These topics are about to be replaced, but their words must be gone before the store is purged.
        Topic.objects.filter(memberships__article__in=ids).update(name="Being found again", stored_terms=[])

    forget(assignment, domain, Article.objects.filter(author=author), clear_references)
    with assignment.publishing(), changing(domain) as change:
        change.happened = True
        _blank_skipped_rows(author)
        _delete_fetch_tasks(author)
        domain.studies.all().delete()
        Job.objects.filter(kind__in=[kind.name for kind in STUDIES], domain_id=domain.pk).delete()
        author.delete()
        delete_unused_names(domain)


def _blank_skipped_rows(author: Author) -> None:
    """A row that could not be read has no key. It counts as theirs if their name is one whole cell of it."""
    name = re.escape(author.name.removeprefix("@"))
    as_cell = re.compile(rf"""(?:^|[,;|\t"']) *@?{name} *(?:$|[,;|\t"'])""", re.IGNORECASE)
    rows = SkippedRow.objects.filter(batch__source__domain=author.domain).values_list("pk", "content")
    theirs = [pk for pk, content in rows.iterator() if as_cell.search(content)]
    SkippedRow.objects.filter(pk__in=id_list(theirs)).update(content="")


def _delete_fetch_tasks(author: Author) -> None:
    """The results that wait to be checked hold their text. Those that merely name the author are other people's."""
    tasks = FetchTask.objects.filter(source__domain=author.domain, details__has_key="record")
    records = ((pk, read_record(details["record"])) for pk, details in tasks.values_list("pk", "details").iterator())
    theirs = [pk for pk, record in records if byline_key(record) == author.key]
    FetchTask.objects.filter(pk__in=id_list(theirs)).delete()


def _bury(domain: Domain, keys: Iterable[int]) -> None:
    Tombstone.objects.bulk_create([Tombstone(domain=domain, key=key) for key in keys], ignore_conflicts=True)
