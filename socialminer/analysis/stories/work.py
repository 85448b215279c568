from socialminer.analysis.topics import work as analysis
from socialminer.analysis.topics.models import Profile
from socialminer.corpus import work as corpus
from socialminer.jobs.kinds import JobKind
from socialminer.jobs.requests import JobRequest, request_all
from socialminer.mining.stories.types import LINKER_VERSION

LINK = JobKind(
    "stories.link",
    "Following stories",
    "socialminer.analysis.stories.linking.link_domain",
    after=(*corpus.KINDS, analysis.FIT, analysis.PUBLISH),
)
SELECTION_TOPICS = JobKind(
    "stories.selection-topics",
    "Finding topics in a selection",
    "socialminer.analysis.stories.selection_topics.find_in_selection",
    urgent=True,
    optional=True,
    own_page=True,
)
KINDS = (LINK, SELECTION_TOPICS)


def plan() -> None:
    published = Profile.objects.filter(active=True, published_revision__gt=0)
    wanted = [
        JobRequest(str(domain), domain, f"{profile}:{revision}:{LINKER_VERSION}", {"profile_id": profile})
        for profile, domain, revision in published.values_list("pk", "domain", "published_revision")
    ]
    request_all(LINK, wanted)
