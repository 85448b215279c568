"""The jobs that find and store topics."""

from collections.abc import Sequence

from socialminer.analysis.topics.documents import DocumentEntry, load_documents
from socialminer.analysis.topics.models import Profile, Run, Topic, TopicMembership
from socialminer.analysis.topics.work import FIT, WINDOWS_PER_BLOCK
from socialminer.corpus.db import delete_rows, insert_rows
from socialminer.corpus.ingest.keys import hashed
from socialminer.corpus.select.periods import Period
from socialminer.corpus.select.selection import Selection
from socialminer.inference.encoders import load_encoders
from socialminer.jobs.leases import Assignment
from socialminer.jobs.models import Job
from socialminer.mining.topics.detect import find_topics
from socialminer.mining.topics.types import FoundTopic
from socialminer.mining.windows import Windows


def fit_block(assignment: Assignment, profile_id: int, block: int) -> None:
    """Refit those of a block's windows that hold a day which changed since they were last read."""
    profile = Profile.objects.select_related("domain").filter(pk=profile_id).first()
    if profile is None:
        return
    windows = Windows(profile.window_days, profile.step_days)
    numbers = range(block * WINDOWS_PER_BLOCK, (block + 1) * WINDOWS_PER_BLOCK)
    first, last = windows.start(numbers[0]), windows.end(numbers[-1])
    runs = {run.start: run for run in profile.runs.filter(start__range=(first, last))}
    days = {day.date: day for day in profile.domain.days.filter(date__range=(first, last))}

    for done, number in enumerate(reversed(numbers)):
        start, end = windows.start(number), windows.end(number)
        held = [days[day] for day in Period(start, end) if day in days]
        run = runs.get(start) or Run(profile=profile, start=start, end=end, checked_revision=0, fitted_revision=0)
        if any(day.revision > run.checked_revision for day in held):
            run.size = sum(day.mentions for day in held)
            _refit(assignment, run, profile)
        assignment.report(done + 1, len(numbers))


def publish_profile(assignment: Assignment, profile_id: int, revision: int) -> None:
    """Record that the fits are done, and put a new profile in the place of the old one."""
    profile = Profile.objects.filter(pk=profile_id).first()
    if profile is None:
        return
    has_gaps = Job.objects.filter(domain_id=profile.domain_id, kind=FIT.name, state=Job.State.FAILED).exists()
    if has_gaps and not profile.active:
        return
    older = Profile.objects.filter(domain=profile.domain_id, pk__lt=profile.pk)
    with assignment.publishing():
        if not Profile.objects.select_for_update().filter(pk=profile.pk).first():
            return  # Newer settings have taken its place.
        older.update(active=False)
        Profile.objects.filter(pk=profile.pk).update(active=True, published_revision=revision)
        delete_rows(older)


def _refit(assignment: Assignment, run: Run, profile: Profile) -> None:
    # The domain's revision was read before its articles, so a change that slips in between is fitted again later.
    revision = profile.domain.revision
    entries = load_documents(Selection(profile.domain, run.start, run.end).articles())
    fingerprint = hashed(*(repr((entry.article_id, entry.document)) for entry in entries))
    is_new = fingerprint != run.fingerprint
    encoders = load_encoders(profile.settings.sentence_model)
    found = find_topics([entry.document for entry in entries], profile.settings, encoders) if is_new and entries else []
    run.checked_revision = revision
    with assignment.publishing():
        if is_new:
            run.fingerprint, run.fitted_revision = fingerprint, revision
            if run.pk:
                delete_rows(run.topics.all())
        run.save()
        _store_topics(run, found, entries)


def _store_topics(run: Run, found: Sequence[FoundTopic], entries: Sequence[DocumentEntry]) -> None:
    topics = Topic.objects.bulk_create(
        Topic(
            run=run,
            number=number,
            name=topic.name,
            size=len(topic.members),
            stored_terms=[[term.word, round(term.relevance, 4), term.forms] for term in topic.terms],
        )
        for number, topic in enumerate(found, 1)
    )
    members = [
        (row.pk, entries[member].article_id, position, round(fit, 4))
        for row, topic in zip(topics, found, strict=True)
        for position, (member, fit) in enumerate(zip(topic.members, topic.fits, strict=True))
    ]
    insert_rows(TopicMembership, ["topic", "article", "position", "fit"], members)
