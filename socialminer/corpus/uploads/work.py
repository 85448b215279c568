"""Dropping uploads that were never checked, and the files of deleted domains."""

from contextlib import suppress
from datetime import timedelta

from django.utils import timezone

from socialminer.corpus.uploads.models import Upload, waiting_folder
from socialminer.jobs.kinds import FETCH, JobKind
from socialminer.jobs.leases import Assignment
from socialminer.jobs.requests import Wanted, request_all

# Left to the server: a command may be working on a copy of one domain, which knows nothing of the others' files.
CLEAR_OUT = JobKind("uploads.clear-out", "Dropping unchecked uploads", f"{__name__}.clear_out", FETCH)
KINDS = (CLEAR_OUT,)

KEPT_FOR = timedelta(days=7)
# A file is written before its row, so a young file without a row may be somebody's upload in progress.
_ORPHAN_AGE = timedelta(hours=1)


def plan() -> None:
    if any(waiting_folder().iterdir()):
        request_all(CLEAR_OUT, [Wanted("waiting", version=f"{timezone.now():%Y%m%d%H}")])


def clear_out(assignment: Assignment) -> None:
    now = timezone.now()
    Upload.objects.filter(created_at__lt=now - KEPT_FOR).delete()
    wanted = {token.hex for token in Upload.objects.values_list("token", flat=True)}
    for path in waiting_folder().iterdir():
        with suppress(FileNotFoundError):
            if path.name not in wanted and path.stat().st_mtime < (now - _ORPHAN_AGE).timestamp():
                path.unlink()
