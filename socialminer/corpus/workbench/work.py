from django.db.models import Max

from socialminer.corpus import work as corpus
from socialminer.corpus.models import Domain
from socialminer.jobs.kinds import JobKind
from socialminer.jobs.requests import Wanted, request_all

KEEP_UP = JobKind(
    "workbench.keep-up", "Tagging", "socialminer.corpus.workbench.searches.keep_up", after=corpus.KINDS, urgent=True
)
KINDS = (KEEP_UP,)


def plan() -> None:
    domains = Domain.objects.filter(revision__gt=0).values_list("pk", "revision").annotate(Max("saved_searches__pk"))
    request_all(KEEP_UP, [Wanted(str(pk), pk, f"{revision}:{newest}") for pk, revision, newest in domains])
