"""Fetch tasks to articles' pages: a search result, a feed's summary, or a link."""

from dataclasses import replace
from datetime import timedelta

from socialminer.corpus.models import ArticleKey, Batch, Domain
from socialminer.corpus.sightings import as_moment, read_record
from socialminer.errors import UserError
from socialminer.monitoring.errands.base import Visitor
from socialminer.monitoring.harvest import ResultBuffer
from socialminer.monitoring.models import FetchTask
from socialminer.sources.blogs.checking import Checker, PageFinding
from socialminer.sources.blogs.validation import NOTICE_LENGTH, Reason
from socialminer.sources.http.errors import FetchError, Problem
from socialminer.sources.outlets import outlet_of
from socialminer.sources.records import Record

# A linked article is current if it is at most this much older than the one that cites it.
CURRENT = timedelta(days=90)
_UNREACHABLE = (Problem.UNREACHABLE, Problem.TIMEOUT, Problem.BAD_REPLY, Problem.PRIVATE, Problem.BAD_ADDRESS)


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


def _record(task: FetchTask) -> Record:
    return read_record(task.details["record"], task.details["engagement"])
