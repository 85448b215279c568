"""A list that is only added to and walked, and that moves to a temporary file when it grows large."""

import pickle
import weakref
from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import IO, Generic, TypeVar

Item = TypeVar("Item")

MOST_IN_MEMORY = 100_000_000  # Bytes, roughly.
_ITEM_OVERHEAD = 600
_BLOCK = 2000


class SpooledList(Generic[Item]):
    def __init__(self) -> None:
        self.newest: list[Item] = []  # Still in memory. The last item always is.
        self._size = self._stored = 0
        self._file: IO[bytes] | None = None
        self._offsets: list[int] = []

    def append(self, item: Item, characters: int) -> None:
        if self._size > MOST_IN_MEMORY:
            self._put_away()
        self.newest.append(item)
        self._size += characters + _ITEM_OVERHEAD

    def __len__(self) -> int:
        return self._stored + len(self.newest)

    def __iter__(self) -> Iterator[Item]:
        return self._walk(self._file) if self._file else iter(self.newest)

    def _walk(self, file: IO[bytes]) -> Iterator[Item]:
        for offset in self._offsets:
            file.seek(offset)
            yield from pickle.load(file)
        yield from self.newest

    def _put_away(self) -> None:
        if self._file is None:
            self._file = TemporaryFile()  # noqa: SIM115
            weakref.finalize(self, self._file.close)
        for start in range(0, len(self.newest), _BLOCK):
            self._offsets.append(self._file.seek(0, 2))
            pickle.dump(self.newest[start : start + _BLOCK], self._file)
        self._stored += len(self.newest)
        self.newest, self._size = [], 0
