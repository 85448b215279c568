from django.db.models import Max

from socialminer.corpus import work as corpus
from socialminer.corpus.models import Domain
from socialminer.jobs.kinds import JobKind
from socialminer.jobs.requests import JobRequest, request_all

KEEP_UP = JobKind(
    "workbench.keep-up", "Tagging", "socialminer.corpus.annotations.searches.keep_up", after=corpus.KINDS, urgent=True
)
INFER_BRANDS = JobKind(
    "workbench.infer-brands",
    "Finding which brand each file is for",
    "socialminer.corpus.source_brands.infer_brands",
    after=corpus.KINDS,
    urgent=True,
)
KINDS = (KEEP_UP, INFER_BRANDS)


def plan() -> None:
    filled = Domain.objects.filter(revision__gt=0)
    domains = list(filled.values_list("pk", "revision").annotate(Max("saved_searches__saved_at")))
    request_all(KEEP_UP, [JobRequest(str(pk), pk, f"{revision}:{saved}") for pk, revision, saved in domains])
    request_all(INFER_BRANDS, [JobRequest(str(pk), pk, str(revision)) for pk, revision, _ in domains])
