from socialminer.analysis import work as analysis
from socialminer.analysis.opinion import work as opinion
from socialminer.analysis.stories import work as stories
from socialminer.corpus import work as corpus
from socialminer.jobs.kinds import JobKind

# What must have settled first, or a client would get half of the stories.
ANALYSIS = (*corpus.KINDS, *analysis.KINDS, stories.LINK, *opinion.KINDS)

RENDER = JobKind(
    "reports.render",
    "Writing a report",
    "socialminer.reports.jobs.render",
    after=ANALYSIS,
    urgent=True,
    optional=True,
    own_page=True,
)
FREEZE = JobKind(
    "reports.freeze",
    "Freezing a report",
    "socialminer.reports.jobs.freeze_report",
    after=ANALYSIS,
    urgent=True,
    optional=True,
    own_page=True,
)
KINDS = (RENDER, FREEZE)


def plan() -> None:
    from socialminer.reports.downloads import sweep

    sweep()
