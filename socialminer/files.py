"""Files that are written whole or not at all, and folders that leave nothing behind."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from filelock import FileLock

_PREFIX = "socialminer-temporary-"


@contextmanager
def whole_file(path: Path, *, private: bool = False) -> Iterator[IO[bytes]]:
    """An earlier file stays until the new one is complete, and passes on its permissions unless `private`."""
    if path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
        with path.open("wb") as out:
            yield out
        return
    path = path.resolve()
    with temporary_folder(path.parent) as folder:
        draft = folder / "draft"
        draft.touch(0o600 if private else 0o666)
        with draft.open("wb") as out:
            with suppress(FileNotFoundError):
                draft.chmod((draft if private else path).stat().st_mode)
            yield out
            out.flush()
            os.fsync(out.fileno())
        draft.replace(path)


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
