"""Writing a file so that it appears whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from socialminer.temporary import temporary_folder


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
