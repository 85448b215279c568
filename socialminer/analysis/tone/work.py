from socialminer.analysis.topics.work import FIT
from socialminer.corpus import work as corpus
from socialminer.corpus.annotations.work import INFER_BRANDS
from socialminer.corpus.models import Domain
from socialminer.jobs.kinds import JobKind
from socialminer.jobs.requests import JobRequest, request_all
from socialminer.mining.sentiment import FEATURES_VERSION

# After the fits, which all workers can share, so that it runs beside the linking, which only one can do.
RATE = JobKind(
    "opinion.rate",
    "Rating opinion",
    "socialminer.analysis.tone.rating.rate_domain",
    after=(*corpus.KINDS, INFER_BRANDS, FIT),
)
KINDS = (RATE,)


def plan() -> None:
    domains = Domain.objects.filter(revision__gt=0).values_list("pk", "revision", "opinion__requests")
    wanted = [
        JobRequest(str(pk), pk, f"{revision}:{asked or 0}:{FEATURES_VERSION}", {"domain_id": pk})
        for pk, revision, asked in domains
    ]
    request_all(RATE, wanted)
