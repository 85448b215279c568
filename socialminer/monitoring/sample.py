"""A service's latest results for a query that is not saved yet."""

import hashlib
import threading
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice

from django.core.cache import cache
from django.utils import timezone

from socialminer.accounts.models import Team
from socialminer.corpus.ingest.sightings import as_moment
from socialminer.mining.query.broad import branches
from socialminer.mining.query.tree import Query
from socialminer.monitoring.credentials import connect
from socialminer.monitoring.result_buffer import Subject
from socialminer.monitoring.tracks import SUCCESSES
from socialminer.sources.records import Record
from socialminer.sources.services.polling import run_poll
from socialminer.sources.services.registry import SERVICES
from socialminer.sources.services.types import Outcome, Search

PERIOD = timedelta(days=60)
_MOST_REQUESTS = 3
_KEEP_SECONDS = 600
_busy = {key: threading.Lock() for key in SERVICES}


@dataclass(frozen=True, slots=True)
class Sample:
    matching: list[Record]  # The newest first.
    read: int
    problem: str = ""


def sample(team: Team, key: str, query: Query, language: str) -> Sample | None:
    """None while the service is busy with another sample: a slow one must not tie up the web server."""
    # Services are not sent exclusions, so trying one out needs no new request.
    name = "sample:" + hashlib.sha256(repr((team.pk, key, branches(query), language)).encode()).hexdigest()
    records, problem = cache.get(name), ""
    if records is None:
        if not _busy[key].acquire(blocking=False):
            return None
        try:
            records, problem = _latest(team, key, query, language)
        finally:
            _busy[key].release()
        if not problem:
            cache.set(name, records, _KEEP_SECONDS)
    subject = Subject({"": query})
    return Sample([one for one in records if subject.wants(subject.trusting(one, ""))], len(records), problem)


def _latest(team: Team, key: str, query: Query, language: str) -> tuple[list[Record], str]:
    now, problem = timezone.now(), ""
    records: list[Record] = []
    steps = run_poll(connect(team.pk, key), Search(query, now - PERIOD, now, language, max_pages=1))
    for step in islice(steps, _MOST_REQUESTS):
        if not isinstance(step, Outcome):
            records += step.records
        elif step.status not in SUCCESSES:
            problem = step.message
    return sorted(records, key=lambda record: as_moment(record.published or now), reverse=True), problem
