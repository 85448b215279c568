"""Folders for passing copies of the data. What a killed process leaves of them is removed by the next one."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_PREFIX = "socialminer-temporary-"


@contextmanager
def temporary_folder(within: Path | None = None) -> Iterator[Path]:
    """An empty, private folder; by default in the system's place for them."""
    remove_abandoned(within)
    outer = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=within))
    try:
        # The system lets the lock go when this process ends, however it ends.
        with FileLock(outer / "lock"):
            (outer / "contents").mkdir(0o700)
            yield outer / "contents"
    finally:
        shutil.rmtree(outer, ignore_errors=True)


def remove_abandoned(within: Path | None = None) -> None:
    for outer in (within or Path(tempfile.gettempdir())).glob(f"{_PREFIX}*"):
        with suppress(OSError):  # It is in use, or has just gone.
            # A folder without contents may be so new that it is not locked yet.
            if _is_ours(outer) and (outer / "contents").exists():
                with FileLock(outer / "lock", blocking=False):
                    shutil.rmtree(outer / "contents")
                shutil.rmtree(outer)


def _is_ours(folder: Path) -> bool:
    return os.name == "nt" or folder.lstat().st_uid == os.getuid()
