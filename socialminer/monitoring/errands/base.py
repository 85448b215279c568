"""What the kinds of fetch task share."""

from abc import ABC, abstractmethod
from datetime import timedelta
from typing import Any

from socialminer.corpus.models import Batch, Domain
from socialminer.errors import UserError
from socialminer.monitoring.harvest import ResultBuffer
from socialminer.monitoring.models import FetchTask
from socialminer.monitoring.pacing import shared_client
from socialminer.sources.http.errors import FetchError, Problem

RETRIES = (timedelta(hours=1), timedelta(hours=6), timedelta(days=1))
_SHORTEST_PAUSE = timedelta(minutes=1)
_MOST_PAUSES = 8
_WORTH_RETRYING = (Problem.UNREACHABLE, Problem.TIMEOUT, Problem.BAD_REPLY)


class Visitor(ABC):
    """A task ends with `keep` or `failed`, unless they set its `due_at` again."""

    def __init__(self, domain: Domain, tasks: list[FetchTask]):
        self.domain = domain
        self.client = shared_client()
        self._batches: dict[int, Batch] = {}

    @abstractmethod
    def fetch(self, task: FetchTask) -> Any:
        """Runs in a thread of its own."""

    @abstractmethod
    def keep(self, buffer: ResultBuffer, task: FetchTask, result: Any) -> None: ...

    def failed(self, buffer: ResultBuffer, task: FetchTask, error: UserError) -> None:
        task.verdict = str(error)
        if not isinstance(error, FetchError):
            return
        if error.problem is Problem.THROTTLED and task.attempts <= _MOST_PAUSES:
            task.due_at = buffer.now + max(timedelta(seconds=error.retry_after or 0), _SHORTEST_PAUSE)
        elif error.problem in _WORTH_RETRYING and task.attempts <= len(RETRIES):
            task.due_at = buffer.now + RETRIES[task.attempts - 1]

    def batch_for(self, buffer: ResultBuffer, task: FetchTask) -> Batch:
        """For what no poll accounts for."""
        if task.source_id not in self._batches:
            self._batches[task.source_id] = Batch.objects.create(source=task.source, finished_at=buffer.now)
        return self._batches[task.source_id]
