"""Topics for any period or filter, found on request. They are kept with their job, and touch no story."""

from dataclasses import dataclass, replace
from typing import Any

from django.utils import timezone

from socialminer.analysis.stories.work import SELECTION_TOPICS
from socialminer.analysis.topics.documents import load_documents
from socialminer.corpus.ingest.keys import hashed
from socialminer.corpus.models import Domain
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError
from socialminer.jobs.leases import Assignment
from socialminer.jobs.models import Job
from socialminer.jobs.requests import JobRequest, request
from socialminer.mining.query.compose import keywords
from socialminer.mining.query.parser import parse
from socialminer.mining.topics.types import TopicSettings

MOST_ARTICLES = 50_000
KEPT_RESULTS = 20  # For each domain.


@dataclass(frozen=True)
class SelectionTopic:
    number: int
    name: str
    terms: list[str]
    articles: list[int]  # Best fit first.


def request_topics(selection: Selection) -> Job:
    count, domain = selection.count(), selection.domain
    if count > MOST_ARTICLES:
        raise UserError(f"This selection has {count:,} articles. Narrow it to {MOST_ARTICLES:,} to find its topics.")
    wanted = JobRequest(_key(selection), domain.pk, timezone.now().isoformat(), {"params": selection.params()})
    job = request(SELECTION_TOPICS, wanted)
    ours = Job.objects.filter(kind=SELECTION_TOPICS.name, domain_id=domain.pk)
    ours.filter(pk__in=list(ours.order_by("-requested_at").values_list("pk", flat=True)[KEPT_RESULTS:])).delete()
    return job


def job_for(selection: Selection) -> Job | None:
    return Job.objects.filter(kind=SELECTION_TOPICS.name, key=_key(selection)).first()


def topics_of(job: Job, selection: Selection) -> list[SelectionTopic]:
    """The job's topics, without articles that have left the selection since."""
    present = set(selection.articles(_ids(job)).values_list("pk", flat=True))
    topics = [
        SelectionTopic(number, name, terms, [pk for pk in ids if pk in present])
        for number, (name, terms, ids) in enumerate(job.result or (), 1)
    ]
    return [topic for topic in topics if topic.articles]


def find_in_selection(assignment: Assignment, params: dict[str, str]) -> list[Any]:
    from socialminer.inference.encoders import load_encoders
    from socialminer.mining.topics.detect import find_topics

    selection = Selection.from_params(Domain.objects.get(pk=assignment.domain_id), params)
    entries = load_documents(selection.articles())
    profile = selection.domain.profiles.order_by("pk").last()
    settings = profile.settings if profile else TopicSettings()
    if selection.query:  # Every article has the words that were searched for, so they name nothing.
        settings = replace(settings, keywords=(*settings.keywords, *keywords(parse(selection.query))))
    encoders = load_encoders(settings.sentence_model)
    found = find_topics([entry.document for entry in entries], settings, encoders) if entries else []
    return [
        [topic.name, [term.word for term in topic.terms], [entries[member].article_id for member in topic.members]]
        for topic in found
    ]


def _ids(job: Job) -> list[int]:
    return [pk for *_, ids in job.result or () for pk in ids]


def _key(selection: Selection) -> str:
    return f"{selection.domain.pk}:{hashed(selection.query_string())}"
