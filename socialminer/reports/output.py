"""Writing a file so that it appears whole or not at all."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """An earlier file of that name stays until the new one is complete, and passes on its permissions."""
    if path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
        with path.open("wb") as out:
            yield out
        return
    path = path.resolve()
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as out:
            with suppress(FileNotFoundError):
                draft.chmod(path.stat().st_mode)
            yield out
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
