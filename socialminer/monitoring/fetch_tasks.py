"""Running a domain's fetch tasks of one kind. Each kind says what to fetch, and what to make of it."""

from django.utils import timezone

from socialminer.corpus.db import chunks
from socialminer.corpus.models import Batch, Domain
from socialminer.errors import UserError
from socialminer.jobs.leases import Assignment
from socialminer.monitoring.allowed import working
from socialminer.monitoring.gathering import UnexpectedError, gather, store_apart
from socialminer.monitoring.models import FetchTask
from socialminer.monitoring.result_buffer import ResultBuffer
from socialminer.monitoring.visitors import (
    BlogrollVisitor,
    CheckVisitor,
    LinkVisitor,
    ReadVisitor,
    ThreadVisitor,
    Visitor,
)

VISITORS: dict[str, type[Visitor]] = {
    FetchTask.Kind.CHECK: CheckVisitor,
    FetchTask.Kind.READ: ReadVisitor,
    FetchTask.Kind.LINK: LinkVisitor,
    FetchTask.Kind.THREAD: ThreadVisitor,
    FetchTask.Kind.BLOGROLL: BlogrollVisitor,
}
THREADS = 32
AT_ONCE = 2000


def run_fetch_tasks(assignment: Assignment, kind: str) -> None:
    domain = Domain.objects.select_related("poll_schedule", "query").get(pk=assignment.domain_id)
    due = FetchTask.objects.filter(working("source"), source__domain=domain, kind=kind, due_at__lte=timezone.now())
    tasks = list(due.select_related("source__collector", "batch").order_by("-dated", "pk")[:AT_ONCE])
    batches: dict[int, Batch] = {}  # One object for each, as ingest keeps its account there.
    for task in tasks:
        task.source.domain = domain
        if task.batch:
            task.batch = batches.setdefault(task.batch.pk, task.batch)
            task.batch.source = task.source
    visitor = VISITORS[kind](domain, tasks)

    def store(fetched: list[tuple[FetchTask, object | UserError]]) -> None:
        buffer = ResultBuffer(domain, assignment)
        # An entry that was corrected while its page was on the way has a new task, and this one is gone.
        wanted = set(FetchTask.objects.filter(pk__in=[task.pk for task, _ in fetched]).values_list("pk", flat=True))
        for task, result in (pair for pair in fetched if pair[0].pk in wanted):
            task.due_at = None
            if isinstance(result, UserError):
                task.attempts += 1
                visitor.failed(buffer, task, result)
            else:
                visitor.keep(buffer, task, result)
        buffer.store()
        with assignment.publishing():
            _save([task for task, _ in fetched])

    done = 0
    for fetched in gather(tasks, lambda task: task.host, visitor.fetch, THREADS):
        store_apart(store, fetched, UnexpectedError)
        done += len(fetched)
        assignment.report(done, len(tasks))


def _save(tasks: list[FetchTask]) -> None:
    for chunk in chunks(tasks, 200):
        FetchTask.objects.bulk_update(chunk, ["due_at", "attempts", "verdict", "details"])
    # A visited page needs only its key. A thread keeps its details, as it may grow again.
    ended = [task.pk for task in tasks if task.due_at is None and task.kind != FetchTask.Kind.THREAD]
    FetchTask.objects.filter(pk__in=ended).update(details={})
