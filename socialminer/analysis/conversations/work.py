"""Keeps each domain's own study up to date. Narrower ones are made when somebody asks."""

from dataclasses import replace
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from socialminer.analysis.conversations.scope import Scope
from socialminer.corpus import work as corpus
from socialminer.corpus.models import Domain
from socialminer.corpus.select.selection import Selection
from socialminer.errors import about_field
from socialminer.jobs.kinds import JobKind
from socialminer.jobs.models import Job
from socialminer.jobs.requests import JobRequest, request, request_all

STUDY = JobKind(
    "conversations.study",
    "Finding themes and experts",
    "socialminer.analysis.conversations.studying.run_study",
    after=corpus.KINDS,
    optional=True,
)
ASKED_STUDY = replace(STUDY, name="conversations.asked", urgent=True, own_page=True)
KINDS = (STUDY, ASKED_STUDY)

MOST_STUDIES = 30  # For each domain, beside its own.


def plan() -> None:
    """A monitored domain changes with every page of every poll, so it is studied only once in each interval."""
    now = timezone.now()
    asked_at = dict(Job.objects.filter(kind=STUDY.name).values_list("domain_id", "requested_at"))
    due = (
        domain
        for domain in Domain.objects.filter(revision__gt=0).annotate(minutes=F("poll_schedule__minutes"))
        if domain.pk not in asked_at or now - asked_at[domain.pk] >= timedelta(minutes=domain.minutes or 0)
    )
    request_all(STUDY, [_wanted(Scope(Selection(domain))) for domain in due])


def request_study(scope: Scope) -> Job:
    """Nothing happens if the study is up to date or under way."""
    kind, wanted = ASKED_STUDY if scope.params() else STUDY, _wanted(scope)
    if not Job.objects.filter(kind=kind.name, key=wanted.key, version=wanted.version).exists():
        with about_field("q"):
            scope.selection.count()  # A search that is too slow is refused here, since a job would run it to its end.
    job = request(kind, wanted)
    if job.state == Job.State.WAITING:
        _forget_oldest(scope.domain)
    return job


def _wanted(scope: Scope) -> JobRequest:
    return JobRequest(
        scope.key, scope.domain.pk, scope.version(), {"domain_id": scope.domain.pk, "params": scope.params()}
    )


def _forget_oldest(domain: Domain) -> None:
    """Their jobs go too, so that asking again makes them anew."""
    jobs = Job.objects.filter(kind__in=[kind.name for kind in KINDS], domain_id=domain.pk)
    asked = jobs.filter(kind=ASKED_STUDY.name).order_by("-requested_at")
    if keys := list(asked.values_list("key", flat=True)[MOST_STUDIES:]):
        with transaction.atomic():
            jobs.filter(key__in=keys).delete()
            domain.studies.exclude(key__in=jobs.values("key")).delete()
