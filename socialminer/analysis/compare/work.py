from socialminer.corpus import work as corpus
from socialminer.corpus.models import Rival
from socialminer.jobs.kinds import JobKind
from socialminer.jobs.requests import JobRequest, request_all

RIVAL_STORIES = JobKind(
    "contrasts.rival-stories",
    "Finding rivals’ stories",
    "socialminer.analysis.compare.rival_stories.find_rival_stories",
    after=corpus.KINDS,
)
KINDS = (RIVAL_STORIES,)


def plan() -> None:
    rivals = Rival.objects.values_list("pk", "domain", "domain__revision")
    request_all(
        RIVAL_STORIES, [JobRequest(str(pk), domain, str(revision), {"rival_id": pk}) for pk, domain, revision in rivals]
    )
