import time
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from socialminer.analysis.stories import work as stories
from socialminer.analysis.tone import work as opinion
from socialminer.analysis.topics import work as analysis
from socialminer.corpus import work as corpus
from socialminer.jobs.kinds import JobKind
from socialminer.jobs.models import Job

KEPT = timedelta(hours=1)  # A written file, and its job.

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
    """Remove the files and jobs that have been kept long enough."""
    over = Job.objects.filter(kind__in=[kind.name for kind in KINDS], finished_at__lt=timezone.now() - KEPT)
    if over.exists():
        over.delete()
    for path in download_folder().glob("*"):
        with suppress(OSError):  # Another process removed it, or is still sending it.
            if time.time() - path.stat().st_mtime > KEPT.total_seconds():
                path.unlink()


def download_folder() -> Path:
    return settings.DATA_DIR / "downloads"
