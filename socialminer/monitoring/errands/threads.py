"""Fetch tasks for an article's comments and replies."""

from dataclasses import replace
from datetime import timedelta

from socialminer.corpus.models import Domain
from socialminer.monitoring.credentials import connect
from socialminer.monitoring.errands.base import Visitor
from socialminer.monitoring.harvest import ResultBuffer, next_visit
from socialminer.monitoring.models import FetchTask
from socialminer.monitoring.outcomes import SUCCESSES
from socialminer.sources.blogs.feeds import comments_in, read_feed
from socialminer.sources.http.errors import FetchError, Problem
from socialminer.sources.services.types import Outcome, Replies, Status

_AFTER_A_FAILURE = timedelta(hours=1)
_MOST_FAILURES = 4


class ThreadVisitor(Visitor):
    def __init__(self, domain: Domain, tasks: list[FetchTask]):
        super().__init__(domain, tasks)
        sources = {task.source for task in tasks if task.details["thread"]}
        self._services = {s.pk: connect(domain.team_id, s.kind, s.collector.address) for s in sources}
        self._refusals: dict[int, Outcome] = {}

    def fetch(self, task: FetchTask) -> Replies:
        details = task.details
        if not details["thread"]:
            feed = read_feed(self.client.get(details["feed"], robots=True).ensure_ok())
            comments = (replace(one, channel=details["channel"]) for one in comments_in(feed, details["opener"]))
            return Replies(tuple(comments), Outcome(Status.COMPLETE))
        # A service that has turned one request away is spared the rest, as each could cost a sign-in.
        if refusal := self._refusals.get(task.source_id):
            raise FetchError(Problem.THROTTLED, refusal.message, retry_after=refusal.retry_after or 3600)
        replies = self._services[task.source_id].replies(details["thread"])
        if replies.outcome.status in (Status.THROTTLED, Status.NEEDS_CREDENTIALS):
            self._refusals[task.source_id] = replies.outcome
        return replies

    def keep(self, buffer: ResultBuffer, task: FetchTask, result: Replies) -> None:
        for record in result.records:
            buffer.keep(self.batch_for(buffer, task), record)
        buffer.follow(tuple(pingback.source for pingback in result.citations), task.dated, 0)
        task.verdict = result.outcome.message or result.outcome.status
        if result.outcome.status in SUCCESSES:
            task.due_at, task.attempts = next_visit(task.dated, buffer.now), 0
        elif not result.gone and task.attempts < _MOST_FAILURES:
            task.attempts += 1
            task.due_at = buffer.now + max(_AFTER_A_FAILURE, timedelta(seconds=result.outcome.retry_after or 0))
