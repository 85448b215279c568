"""Running a domain's errands of one kind. Each kind says what to fetch, and what to make of it."""

from django.utils import timezone

from socialminer.corpus.bulk import chunks
from socialminer.corpus.models import Batch, Domain
from socialminer.errors import UserError
from socialminer.jobs.leases import Assignment
from socialminer.monitoring.allowed import working
from socialminer.monitoring.errands.base import Visitor
from socialminer.monitoring.errands.blogrolls import BlogrollVisitor
from socialminer.monitoring.errands.pages import CheckVisitor, LinkVisitor, ReadVisitor
from socialminer.monitoring.errands.threads import ThreadVisitor
from socialminer.monitoring.gathering import Mishap, gather, store_apart
from socialminer.monitoring.harvest import Harvest
from socialminer.monitoring.models import Errand

VISITORS: dict[str, type[Visitor]] = {
    Errand.Kind.CHECK: CheckVisitor,
    Errand.Kind.READ: ReadVisitor,
    Errand.Kind.LINK: LinkVisitor,
    Errand.Kind.THREAD: ThreadVisitor,
    Errand.Kind.BLOGROLL: BlogrollVisitor,
}
THREADS = 32
AT_ONCE = 2000


def run_errands(assignment: Assignment, kind: str) -> None:
    domain = Domain.objects.select_related("schedule", "query").get(pk=assignment.domain_id)
    due = Errand.objects.filter(working("source"), source__domain=domain, kind=kind, due_at__lte=timezone.now())
    errands = list(due.select_related("source__collector", "batch").order_by("-dated", "pk")[:AT_ONCE])
    batches: dict[int, Batch] = {}  # One object for each, as ingest keeps its account there.
    for errand in errands:
        errand.source.domain = domain
        if errand.batch:
            errand.batch = batches.setdefault(errand.batch.pk, errand.batch)
            errand.batch.source = errand.source
    visitor = VISITORS[kind](domain, errands)

    def store(fetched: list[tuple[Errand, object | UserError]]) -> None:
        harvest = Harvest(domain, assignment)
        # An entry that was corrected while its page was on the way has a new errand, and this one is gone.
        wanted = set(Errand.objects.filter(pk__in=[errand.pk for errand, _ in fetched]).values_list("pk", flat=True))
        for errand, result in (pair for pair in fetched if pair[0].pk in wanted):
            errand.due_at = None
            if isinstance(result, UserError):
                errand.attempts += 1
                visitor.failed(harvest, errand, result)
            else:
                visitor.keep(harvest, errand, result)
        harvest.store()
        with assignment.publishing():
            _save([errand for errand, _ in fetched])

    done = 0
    for fetched in gather(errands, lambda errand: errand.host, visitor.fetch, THREADS):
        store_apart(store, fetched, Mishap)
        done += len(fetched)
        assignment.report(done, len(errands))


def _save(errands: list[Errand]) -> None:
    for chunk in chunks(errands, 200):
        Errand.objects.bulk_update(chunk, ["due_at", "attempts", "verdict", "details"])
    # A visited page needs only its key. A thread keeps its details, as it may grow again.
    ended = [errand.pk for errand in errands if errand.due_at is None and errand.kind != Errand.Kind.THREAD]
    Errand.objects.filter(pk__in=ended).update(details={})
