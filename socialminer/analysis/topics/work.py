"""Turns a domain's changes into the jobs that fit topics and rank authority."""

from dataclasses import asdict, replace
from typing import Any

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Sum

from socialminer.analysis.topics.models import Profile
from socialminer.corpus import work as corpus
from socialminer.corpus.db import delete_rows
from socialminer.corpus.domains import topic_settings_of
from socialminer.corpus.models import Domain
from socialminer.jobs.kinds import JobKind
from socialminer.jobs.models import Job
from socialminer.jobs.outages import contained
from socialminer.jobs.requests import JobRequest, request_all
from socialminer.mining.query.compose import keywords
from socialminer.mining.query.parser import parse
from socialminer.mining.topics.types import ALGORITHM_VERSION
from socialminer.mining.windows import Windows
from socialminer.monitoring.work import FEEDS

# While articles pour in, whatever is computed would be out of date at once.
_ARRIVING = (*corpus.KINDS, FEEDS)

FIT = JobKind("analysis.fit", "Finding topics", "socialminer.analysis.topics.fitting.fit_block", after=_ARRIVING)
PUBLISH = JobKind(
    "analysis.publish", "Finding topics", "socialminer.analysis.topics.fitting.publish_profile", after=(*_ARRIVING, FIT)
)
AUTHORITY = JobKind(
    "analysis.authority", "Ranking by links", "socialminer.analysis.ranking.rank_domain", after=_ARRIVING
)
KINDS = (FIT, PUBLISH, AUTHORITY)

# Neighbouring windows share a job: they share articles, and a job for each would cost more than a small window does.
WINDOWS_PER_BLOCK = 8


def plan() -> None:
    planned = Profile.objects.filter(
        domain=OuterRef("pk"), planned_revision=OuterRef("revision"), algorithm=ALGORITHM_VERSION
    )
    for pk in Domain.objects.filter(~Exists(planned), revision__gt=0).values_list("pk", flat=True):
        with contained(f"planner={__name__} domain={pk}"), transaction.atomic():
            if domain := Domain.objects.select_for_update(no_key=True).filter(pk=pk).first():
                _plan_domain(domain)


def unfitted_mentions(domain: Domain) -> int:
    """How many lie in the days that wait for their topics."""
    profiles = domain.profiles.filter(**_profile_fields(domain))
    fitted = profiles.aggregate(revision=Max("published_revision", default=0))["revision"]
    return domain.days.filter(revision__gt=fitted).aggregate(total=Sum("mentions", default=0))["total"]


def _plan_domain(domain: Domain) -> None:
    profile = _wanted_profile(domain)
    windows = Windows(profile.window_days, profile.step_days)
    days = domain.days.filter(revision__gt=profile.planned_revision).values_list("date", flat=True)
    blocks = {number // WINDOWS_PER_BLOCK for day in days for number in windows.holding(day)}
    version = f"{profile.pk}:{domain.revision}"
    # The newest first: they are what the analyst is waiting to see.
    fits = [
        JobRequest(f"{domain.pk}:{block}", domain.pk, version, {"profile_id": profile.pk, "block": block})
        for block in sorted(blocks, reverse=True)
    ]
    request_all(FIT, fits)
    request_all(AUTHORITY, [JobRequest(str(domain.pk), domain.pk, str(domain.revision))])
    arguments = {"profile_id": profile.pk, "revision": domain.revision}
    request_all(PUBLISH, [JobRequest(str(domain.pk), domain.pk, version, arguments)])
    Profile.objects.filter(pk=profile.pk).update(planned_revision=domain.revision)


def _wanted_profile(domain: Domain) -> Profile:
    """The newest profile if it still fits the domain's settings, else a new one. A domain's first is shown at once."""
    wanted = _profile_fields(domain)
    newest = domain.profiles.order_by("pk").last()
    if newest and all(getattr(newest, name) == value for name, value in wanted.items()):
        return newest
    Job.objects.filter(domain_id=domain.pk, kind=FIT.name).delete()
    delete_rows(domain.profiles.filter(active=False))
    return Profile.objects.create(domain=domain, active=newest is None, **wanted)


def _profile_fields(domain: Domain) -> dict[str, Any]:
    own_words = keywords(parse(domain.query_text)) if domain.query_text else []
    settings = asdict(replace(topic_settings_of(domain), keywords=tuple(sorted(own_words))))
    return {
        "window_days": domain.window_days,
        "step_days": domain.step_days,
        "time_zone": domain.time_zone,
        "algorithm": ALGORITHM_VERSION,
        "topic_settings": {
            name: list(value) if isinstance(value, tuple) else value for name, value in settings.items()
        },
    }
