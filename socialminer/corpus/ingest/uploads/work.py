"""Dropping uploads that will never be imported: never checked, failed for good, or of a deleted domain."""

from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from django.utils import timezone

from socialminer.corpus.ingest.uploads.models import Upload, importing_folder, waiting_folder
from socialminer.corpus.work import IMPORT, IMPORT_LINKS
from socialminer.jobs.kinds import FETCH, JobKind
from socialminer.jobs.leases import Assignment
from socialminer.jobs.models import Job
from socialminer.jobs.requests import JobRequest, request_all

# Left to the server: a command may be working on a copy of one domain, which knows nothing of the others' files.
CLEAR_OUT = JobKind("uploads.clear-out", "Dropping abandoned uploads", f"{__name__}.clear_out", FETCH)
KINDS = (CLEAR_OUT,)

KEPT_FOR = timedelta(days=7)
_KEPT_FOR_A_RETRY = timedelta(days=1)
# A file is written before its row, so a young file without a row may be somebody's upload in progress.
_ORPHAN_AGE = timedelta(hours=1)


def plan() -> None:
    if _files():
        request_all(CLEAR_OUT, [JobRequest("uploads", version=f"{timezone.now():%Y%m%d%H}")])


def clear_out(assignment: Assignment) -> None:
    now = timezone.now()
    Upload.objects.filter(created_at__lt=now - KEPT_FOR).delete()
    imports = Job.objects.filter(kind__in=[IMPORT.name, IMPORT_LINKS.name]).exclude(state=Job.State.DONE)
    imports = imports.exclude(finished_at__lt=now - _KEPT_FOR_A_RETRY)
    wanted = {token.hex for token in Upload.objects.values_list("token", flat=True)}
    wanted |= {arguments["upload"] for arguments in imports.values_list("arguments", flat=True)}
    for path in _files():
        with suppress(FileNotFoundError):
            if path.name not in wanted and path.stat().st_mtime < (now - _ORPHAN_AGE).timestamp():
                path.unlink()


def _files() -> list[Path]:
    return [path for folder in (waiting_folder(), importing_folder()) for path in folder.iterdir() if path.is_file()]
