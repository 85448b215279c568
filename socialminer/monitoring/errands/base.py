"""What the kinds of errand share."""

from abc import ABC, abstractmethod
from datetime import timedelta
from typing import Any

from socialminer.corpus.models import Batch, Domain
from socialminer.errors import UserError
from socialminer.monitoring.harvest import Harvest
from socialminer.monitoring.models import Errand
from socialminer.monitoring.pacing import shared_client
from socialminer.sources.http.errors import FetchError, Problem

RETRIES = (timedelta(hours=1), timedelta(hours=6), timedelta(days=1))
_SHORTEST_PAUSE = timedelta(minutes=1)
_MOST_PAUSES = 8
_WORTH_RETRYING = (Problem.UNREACHABLE, Problem.TIMEOUT, Problem.BAD_REPLY)


class Visitor(ABC):
    """An errand ends with `keep` or `failed`, unless they set its `due_at` again."""

    def __init__(self, domain: Domain, errands: list[Errand]):
        self.domain = domain
        self.client = shared_client()
        self._batches: dict[int, Batch] = {}

    @abstractmethod
    def fetch(self, errand: Errand) -> Any:
        """Runs in a thread of its own."""

    @abstractmethod
    def keep(self, harvest: Harvest, errand: Errand, result: Any) -> None: ...

    def failed(self, harvest: Harvest, errand: Errand, error: UserError) -> None:
        errand.verdict = str(error)
        if not isinstance(error, FetchError):
            return
        if error.problem is Problem.THROTTLED and errand.attempts <= _MOST_PAUSES:
            errand.due_at = harvest.now + max(timedelta(seconds=error.retry_after or 0), _SHORTEST_PAUSE)
        elif error.problem in _WORTH_RETRYING and errand.attempts <= len(RETRIES):
            errand.due_at = harvest.now + RETRIES[errand.attempts - 1]

    def batch_for(self, harvest: Harvest, errand: Errand) -> Batch:
        """For what no poll accounts for."""
        if errand.source_id not in self._batches:
            self._batches[errand.source_id] = Batch.objects.create(source=errand.source, finished_at=harvest.now)
        return self._batches[errand.source_id]
