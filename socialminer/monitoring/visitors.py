"""What each kind of fetch task fetches, and what it makes of the reply: pages, threads and blogrolls."""

from abc import ABC, abstractmethod
from dataclasses import replace
from datetime import timedelta
from typing import Any

from socialminer.corpus.ingest.links import set_blogroll
from socialminer.corpus.ingest.sightings import as_moment, read_record
from socialminer.corpus.models import ArticleKey, Batch, Domain
from socialminer.errors import UserError
from socialminer.monitoring.credentials import connect
from socialminer.monitoring.models import FetchTask
from socialminer.monitoring.pacing import shared_client
from socialminer.monitoring.result_buffer import ResultBuffer, next_visit
from socialminer.monitoring.tracks import SUCCESSES
from socialminer.sources.blogs.blogrolls import Blogroll, find_blogroll
from socialminer.sources.blogs.checking import Checker, PageFinding
from socialminer.sources.blogs.feeds import comments_in, read_feed
from socialminer.sources.blogs.validation import NOTICE_LENGTH, Reason
from socialminer.sources.http.errors import FetchError, Problem
from socialminer.sources.outlets import outlet_of
from socialminer.sources.records import Record
from socialminer.sources.services.types import Outcome, Replies, Status

RETRIES = (timedelta(hours=1), timedelta(hours=6), timedelta(days=1))
_SHORTEST_PAUSE = timedelta(minutes=1)
_MOST_PAUSES = 8
_WORTH_RETRYING = (Problem.UNREACHABLE, Problem.TIMEOUT, Problem.BAD_REPLY)

# A linked article is current if it is at most this much older than the one that cites it.
CURRENT = timedelta(days=90)
_UNREACHABLE = (Problem.UNREACHABLE, Problem.TIMEOUT, Problem.BAD_REPLY, Problem.PRIVATE, Problem.BAD_ADDRESS)

_AFTER_A_FAILURE = timedelta(hours=1)
_MOST_FAILURES = 4

REVISIT = timedelta(days=60)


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


class _PageVisitor(Visitor):
    def __init__(self, domain: Domain, tasks: list[FetchTask]):
        super().__init__(domain, tasks)
        self.checker = Checker(self.client)

    def keep_article(
        self, buffer: ResultBuffer, task: FetchTask, batch: Batch, record: Record, finding: PageFinding
    ) -> None:
        task.verdict = record.rejected or finding.listing
        details, outlet = task.details, outlet_of(record.url)
        record = replace(record, channel=record.channel or (outlet.channel if outlet else "") or "blog")
        if not buffer.keep(batch, record, steps=details.get("steps", 0), blogroll=finding.blogroll):
            return
        replies = finding.comment_count if details.get("replies") is None else details["replies"]
        if details.get("thread"):
            buffer.watch(task.source, record, replies, thread=details["thread"])
        else:
            buffer.watch(task.source, record, replies, feed=details.get("comments") or finding.comments)


class CheckVisitor(_PageVisitor):
    def fetch(self, task: FetchTask) -> PageFinding:
        result = _record(task)
        outlet = outlet_of(result.url)
        if outlet and outlet.channel not in ("", "blog"):  # Networks, forums and review sites forbid it.
            return PageFinding(replace(result, headline_only=True))
        return self.checker.check(result)

    def keep(self, buffer: ResultBuffer, task: FetchTask, result: PageFinding) -> None:
        assert task.batch
        record = buffer.subject.trusting(result.record, task.details["brand"])
        self.keep_article(buffer, task, task.batch, record, result)

    def failed(self, buffer: ResultBuffer, task: FetchTask, error: UserError) -> None:
        """The result is stored at once, as far as it can be judged, and a later visit may correct that."""
        super().failed(buffer, task, error)
        record, problem = _record(task), error.problem if isinstance(error, FetchError) else None
        if task.details.get("vouched"):  # A feed that the analyst chose lists it.
            task.due_at = None
        elif problem in _UNREACHABLE:
            record = replace(record, rejected=Reason.UNREACHABLE.value)
        elif task.due_at:
            task.verdict = ""
            return
        else:
            record = replace(record, headline_only=len(record.text) < NOTICE_LENGTH)
        if not (record.rejected and task.details.get("stored")):
            task.details["stored"] = True
            self.keep(buffer, task, PageFinding(record))


class ReadVisitor(_PageVisitor):
    def fetch(self, task: FetchTask) -> PageFinding:
        return self.checker.check(_record(task), listed=True)

    def keep(self, buffer: ResultBuffer, task: FetchTask, result: PageFinding) -> None:
        """The feed vouches for its entry, so the page can add to it but never reject it."""
        listed, read = _record(task), result.record
        task.verdict = read.rejected
        if not read.rejected and read != listed:
            record = replace(read, title=listed.title, from_page=True)
            self.keep_article(buffer, task, self.batch_for(buffer, task), record, result)


class LinkVisitor(_PageVisitor):
    def __init__(self, domain: Domain, tasks: list[FetchTask]):
        super().__init__(domain, tasks)
        arrived = ArticleKey.objects.filter(domain=domain, key__in=[task.key for task in tasks])
        self._arrived = set(arrived.values_list("key", flat=True))

    def fetch(self, task: FetchTask) -> PageFinding | None:
        return None if task.key in self._arrived else self.checker.check(Record(url=task.details["url"]))

    def keep(self, buffer: ResultBuffer, task: FetchTask, result: PageFinding | None) -> None:
        """Only a current article on the subject is stored. Any other page stays an outside link."""
        if result is None:
            return
        record = result.record
        task.verdict = record.rejected
        is_current = not record.published or as_moment(record.published) >= task.dated - CURRENT
        if result.is_article and is_current and buffer.subject.wants(record):
            self.keep_article(buffer, task, self.batch_for(buffer, task), record, result)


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


class BlogrollVisitor(Visitor):
    def fetch(self, task: FetchTask) -> Blogroll:
        return find_blogroll(self.client, task.details["home"], task.details["feed"])

    def keep(self, buffer: ResultBuffer, task: FetchTask, result: Blogroll) -> None:
        outlet = self.domain.outlets.filter(key=task.details["outlet"]).first()
        if outlet and (result.urls or task.details.get("listed")):
            set_blogroll(outlet, dict.fromkeys(result.urls, result.signal))
        task.details["listed"], task.verdict = len(result.urls), result.signal
        task.due_at, task.attempts = buffer.now + REVISIT if outlet else None, 0

    def failed(self, buffer: ResultBuffer, task: FetchTask, error: UserError) -> None:
        task.verdict, task.due_at = str(error), buffer.now + REVISIT


def _record(task: FetchTask) -> Record:
    return read_record(task.details["record"], task.details["engagement"])
