"""Articles as arrays of integers, one for each field."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Numbers = NDArray[np.integer]

# "sources" holds the ids of an article's sources, earliest sighting first, separated by spaces.
# "tones" holds its Tone rows likewise, each as brand:label:origin.
TEXTS = ("channel", "language", "country", "tones", "sources")
# "family" is shared by the copies that a reading list shows once, and "in_thread" by replies whose thread is held.
FLAGS = ("in_thread", "matched_by_source", "overruled")
NUMBERS = ("id", "standing", "day", "story", "outlet", "author", "engagement", "link_authority", "fit", "family")
NAMES = (*NUMBERS, *FLAGS, *TEXTS)
_MOST_BINS = 1 << 21
_SPARSEST = 50  # Ids that lie further apart than this are searched for, and not looked up.


class ToneColumns(NamedTuple):
    label: str = ""
    origin: str = ""


def tones_in(text: str) -> dict[str, ToneColumns]:
    """A value of the "tones" column, by brand."""
    return {brand: ToneColumns(*rest) for brand, *rest in (tone.split(":") for tone in text.split())}


def tone_towards(brand: str, text: str) -> ToneColumns:
    return tones_in(text).get(brand, ToneColumns())


@dataclass(frozen=True)
class ColumnTable:
    """In the order of their ids. A day is its ordinal, a text is its place in `labels`, and none is 0.

    Missing engagement is -1. An authority is the bits of its float, which sort as it does.
    """

    arrays: Mapping[str, Numbers]
    labels: Mapping[str, Sequence[str]]

    @staticmethod
    def of(fields: Mapping[str, Sequence[Any]]) -> "ColumnTable":
        """From the values as the ORM gives them."""
        labels = {name: list(dict.fromkeys(fields[name])) for name in fields.keys() & TEXTS}
        return ColumnTable({name: _numbers(name, values, labels) for name, values in fields.items()}, labels)

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, name: str) -> Numbers:
        return self.arrays[name]

    @property
    def ids(self) -> Numbers:
        return self.arrays["id"]

    def floats(self, name: str) -> NDArray[np.float64]:
        return self[name].astype(np.int64).view(np.float64)

    def take(self, rows: Mask | Numbers | slice, names: Iterable[str] | None = None) -> "ColumnTable":
        if isinstance(rows, np.ndarray) and rows.dtype == bool:
            rows = slice(None) if rows.all() else np.flatnonzero(rows)
        kept = self.arrays if names is None else {"id", *names}
        return ColumnTable({name: self[name][rows] for name in kept}, self.labels)

    def holding(self, ids: Numbers) -> Mask:
        """The rows of those of these articles that are here."""
        if not len(self):
            return np.zeros(0, bool)
        first, last = int(self.ids[0]), int(self.ids[-1])
        ids = ids[(ids >= first) & (ids <= last)].astype(self.ids.dtype)
        if last - first < _SPARSEST * len(self):
            present = np.zeros(last - first + 1, bool)
            present[ids - first] = True
            return present if len(present) == len(self) else present[self.ids - first]
        places, mask = np.searchsorted(self.ids, ids), np.zeros(len(self), bool)
        mask[places[self.ids[places] == ids]] = True
        return mask

    def among(self, name: str, values: Iterable[int]) -> Mask:
        wanted = np.fromiter(values, np.int64)
        return self[name] == int(wanted[0]) if len(wanted) == 1 else np.isin(self[name], wanted)

    def labelled(self, name: str, fits: Callable[[str], object]) -> Mask:
        return np.array([bool(fits(label)) for label in self.labels[name]], bool)[self[name]]

    def with_labels(self, name: str, made_from: str, convert: Callable[[str], str]) -> "ColumnTable":
        """With a further field of text, converted from another."""
        converted = list(map(convert, self.labels[made_from]))
        labels = sorted(set(converted))
        places = np.array([labels.index(label) for label in converted], np.int32)[self[made_from]]
        return ColumnTable({**self.arrays, name: places}, {**self.labels, name: labels})

    def rows(self, *names: str) -> Iterator[tuple[Any, ...]]:
        """Each article's values, with texts in the place of their numbers."""
        return zip(
            *(self._plain(name, self[name]) if name in TEXTS else self[name].tolist() for name in names), strict=True
        )

    def groups(self, *names: str) -> tuple[list[Numbers], Numbers]:
        """The combinations that occur, in ascending order, as an array for each field; and the size of each."""
        if not len(self):
            return [self[name] for name in names], self.ids
        lows = [int(self[name].min()) for name in names]
        spans = [int(self[name].max()) - low + 1 for name, low in zip(names, lows, strict=True)]
        keys = np.subtract(self[names[0]], lows[0], dtype=np.int64)
        for name, low, span in zip(names[1:], lows[1:], spans[1:], strict=True):
            keys *= span
            keys += self[name] - low
        if math.prod(spans) <= min(_MOST_BINS, 8 * len(self)):
            sizes = np.bincount(keys)
            found = np.flatnonzero(sizes)
            sizes = sizes[found]
        else:
            found, sizes = np.unique(keys, return_counts=True)
        return [values + low for values, low in zip(np.unravel_index(found, spans), lows, strict=True)], sizes

    def counts(self, *names: str) -> list[tuple[Any, ...]]:
        """The `groups` as rows of plain values, each ending in its count."""
        values, sizes = self.groups(*names)
        return list(zip(*map(self._plain, names, values), sizes.tolist(), strict=True))

    def largest(self, name: str, limit: int | None = None) -> list[tuple[int, int]]:
        """The commonest stories, outlets or authors, as ids with their counts. The lower id wins a tie."""
        (ids,), sizes = self.groups(name)
        ids, sizes = ids[ids > 0], sizes[ids > 0]
        order = np.argsort(-sizes, kind="stable")[:limit]
        return list(zip(ids[order].tolist(), sizes[order].tolist(), strict=True))

    def _plain(self, name: str, numbers: Numbers) -> list[Any]:
        if name in self.labels:
            return [self.labels[name][number] for number in numbers.tolist()]
        if name == "day":
            return [date.fromordinal(number) if number else None for number in numbers.tolist()]
        return [number or None for number in numbers.tolist()]


def _numbers(name: str, values: Sequence[Any], labels: Mapping[str, Sequence[str]]) -> Numbers:
    if name == "link_authority":
        return np.array(values, np.float64).view(np.int64)
    if name in labels:
        places = {label: place for place, label in enumerate(labels[name])}
        return np.array([places[value] for value in values], np.int64)
    if name == "day":
        return np.array([day.toordinal() if day else 0 for day in values], np.int64)
    missing = -1 if name == "engagement" else 0
    return np.array([missing if value is None else value for value in values], np.int64)
