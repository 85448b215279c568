"""Where a command's result and its notes go."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from socialminer.errors import UserError
from socialminer.files import whole_file


def printable(text: str) -> str:
    """Names from files and feeds must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def check_output(path: Path, inputs: Iterable[Path | None] = ()) -> None:
    """All that can be refused before the slow work."""
    if path.is_dir():
        raise UserError(f"“{path}” is a folder; give the name of a file.")
    if not path.parent.is_dir():
        raise UserError(f"The folder “{path.parent}” does not exist.")
    if path.is_file() and any(one and one.exists() and path.samefile(one) for one in inputs):
        raise UserError(f"“{path}” is one of the files to read; the result would replace it.")
    if path.name.startswith(("socialminer.sqlite3", "secret.key")):
        raise UserError(f"“{path}” is named like a part of the store; choose another name.")
    needed = [path] if path.exists() else []
    if path.is_file() or not path.exists():
        needed.append(path.resolve().parent)
    if not all(os.access(place, os.W_OK) for place in needed):
        raise UserError(f"There is no permission to write “{path}”.")


@contextmanager
def result_file(path: Path | None) -> Iterator[IO[bytes]]:
    """The file, or standard output. Nothing appears unless all of it was written."""
    if path:
        with whole_file(path) as out:
            yield out
        return
    with tempfile.SpooledTemporaryFile(8_000_000) as draft:
        yield draft
        draft.seek(0)
        shutil.copyfileobj(draft, sys.stdout.buffer)
        sys.stdout.buffer.flush()
