from socialminer.corpus import work as corpus
from socialminer.corpus.models import Domain
from socialminer.jobs.kinds import JobKind
from socialminer.jobs.models import Job
from socialminer.jobs.requests import JobRequest, request_all

_HERE = "socialminer.operations"

# While it waits for its day, it holds up all other work on the domain.
PURGE = JobKind("operations.purge", "Deleting", f"{_HERE}.trash.purge", exclusive=True)
ERASE = JobKind("operations.erase", "Erasing an author", f"{_HERE}.erasure.run_erasure", urgent=True, exclusive=True)
EXPIRE = JobKind("operations.expire", "Deleting old articles", f"{_HERE}.retention.expire", after=corpus.KINDS)
KINDS = (PURGE, ERASE, EXPIRE)


def plan() -> None:
    # A planner may ask for a job just as its domain is deleted.
    open_jobs = Job.objects.filter(state__in=[Job.State.WAITING, Job.State.FAILED], domain_id__isnull=False)
    if (orphans := open_jobs.exclude(domain_id__in=Domain.with_deleted.values("pk"))).exists():
        orphans.delete()
    limited = Domain.objects.exclude(retention_days=None)
    request_all(EXPIRE, [JobRequest(str(domain.pk), domain.pk, str(domain.first_kept_day())) for domain in limited])
