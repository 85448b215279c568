"""Keeps each domain's own study up to date. Narrower ones are made when somebody asks."""

from django.db import transaction

from socialminer.analysis.conversations.scope import Scope
from socialminer.corpus import work as corpus
from socialminer.corpus.models import Domain
from socialminer.corpus.selection import Selection
from socialminer.jobs.kinds import JobKind
from socialminer.jobs.models import Job
from socialminer.jobs.requests import Wanted, request, request_all

STUDY = JobKind(
    "conversations.study",
    "Finding themes and experts",
    "socialminer.analysis.conversations.studying.run_study",
    after=corpus.KINDS,
    optional=True,
)
KINDS = (STUDY,)

MOST_STUDIES = 30  # For each domain, beside its own.


def plan() -> None:
    request_all(STUDY, [_wanted(Scope(Selection(domain))) for domain in Domain.objects.filter(revision__gt=0)])


def request_study(scope: Scope) -> Job:
    """Nothing happens if the study is up to date or under way."""
    job = request(STUDY, _wanted(scope))
    if job.state == Job.State.WAITING:
        _forget_oldest(scope.domain)
    return job


def _wanted(scope: Scope) -> Wanted:
    return Wanted(scope.key, scope.domain.pk, scope.version(), {"domain_id": scope.domain.pk, "params": scope.params()})


def _forget_oldest(domain: Domain) -> None:
    """Their jobs go too, so that asking again makes them anew."""
    jobs = Job.objects.filter(kind=STUDY.name, domain_id=domain.pk)
    narrower = jobs.exclude(key=Scope(Selection(domain)).key).order_by("-requested_at")
    if keys := list(narrower.values_list("key", flat=True)[MOST_STUDIES:]):
        with transaction.atomic():
            jobs.filter(key__in=keys).delete()
            domain.studies.exclude(key__in=jobs.values("key")).delete()
