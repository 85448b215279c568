"""How far a domain's work has come, for the page and the terminal."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import QuerySet

from socialminer.jobs.kinds import COMPUTE, all_kinds
from socialminer.jobs.models import Job


@dataclass(frozen=True)
class Progress:
    busy: bool
    label: str = ""
    fraction: float = 1.0
    failures: tuple[str, ...] = ()  # One sentence for each kind of job that gave up.

    @property
    def percent(self) -> int:
        return int(self.fraction * 100)


def failures_of(domain_id: int, queues: Collection[str] = (COMPUTE,)) -> QuerySet[Job]:
    """The failed jobs that everybody who opens the domain should know of."""
    kinds = [name for name, kind in all_kinds().items() if kind.queue in queues and not kind.own_page]
    return Job.objects.filter(domain_id=domain_id, kind__in=kinds, state=Job.State.FAILED, dismissed=False)


def progress_of(domain_id: int, queues: Collection[str] = (COMPUTE,)) -> Progress:
    kinds = {name: kind for name, kind in all_kinds().items() if kind.queue in queues}
    jobs = Job.objects.filter(domain_id=domain_id, kind__in=kinds).defer("arguments", "result")
    unfinished = list(jobs.filter(state__in=Job.UNFINISHED).order_by("requested_at", "pk"))
    failed = dict(failures_of(domain_id, queues).order_by("requested_at", "pk").values_list("kind", "error"))
    failures = tuple(f"{kinds[kind].label} failed. {error}" for kind, error in failed.items())
    if not unfinished:
        return Progress(busy=False, failures=failures)

    running = [job for job in unfinished if job.state == Job.State.RUNNING]
    current = (running or unfinished)[0]
    label = kinds[current.kind].label
    if current.done and not current.total:
        label += f": {current.done:,} so far"
    finished = jobs.filter(finished_at__gte=unfinished[0].requested_at).count()
    partly = sum(job.done / job.total for job in running if job.total)
    return Progress(True, label, (finished + partly) / (finished + len(unfinished)), failures)
