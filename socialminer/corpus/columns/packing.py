"""One field of one block as bytes, and back."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from .table import TEXTS, ColumnTable, Numbers


class Packed(NamedTuple):
    name: str
    block: int
    low: int
    high: int
    labels: str
    data: bytes

    def numbers(self) -> Numbers:
        return np.frombuffer(self.data, _width(self.low, self.high))


def _width(low: int, high: int) -> str:
    span = high - low
    return "<u1" if span < 1 << 8 else "<u2" if span < 1 << 16 else "<u4" if span < 1 << 32 else "<u8"


def pack(table: ColumnTable, name: str) -> Packed:
    numbers, labels = table[name].astype(np.int64), ""
    if name in TEXTS:
        used, places = np.unique(numbers, return_inverse=True)
        texts = [table.labels[name][number] for number in used]
        distinct = {text: place for place, text in enumerate(dict.fromkeys(texts))}
        numbers, labels = np.array([distinct[text] for text in texts])[places], json.dumps(list(distinct))
    low, high = int(numbers.min()), int(numbers.max())
    return Packed(name, int(table.ids[0]), low, high, labels, (numbers - low).astype(_width(low, high)).tobytes())


def unpack(parts: Mapping[str, list[Packed]]) -> ColumnTable:
    arrays, labels = {}, {}
    for name, packed in parts.items():
        if name in TEXTS:
            arrays[name], labels[name] = _unpack_texts(packed)
        else:
            arrays[name] = _unpack_numbers(packed)
    return ColumnTable(arrays, labels)


def _unpack_numbers(parts: list[Packed]) -> Numbers:
    """Memory is most of the cost, so the array is as narrow as it can be, and is written once."""
    reach = max((max(part.high, -part.low) for part in parts), default=0)
    kind: Any = np.int8 if reach < 1 << 6 else np.int32 if reach < 1 << 30 else np.int64
    offsets = [part.numbers() for part in parts]
    whole, end = np.empty(sum(map(len, offsets)), kind), 0
    for part, numbers in zip(parts, offsets, strict=True):
        start, end = end, end + len(numbers)
        np.add(numbers, part.low, out=whole[start:end], dtype=kind, casting="unsafe")
    return whole


def _unpack_texts(parts: list[Packed]) -> tuple[Numbers, list[str]]:
    places: dict[str, int] = {}
    translations = {
        labels: [places.setdefault(text, len(places)) for text in json.loads(labels)]
        for labels in dict.fromkeys(part.labels for part in parts)
    }
    if len(places) <= 256:  # As it nearly always is, and bytes are translated several times as fast.
        tables = {labels: bytes(own).ljust(256) for labels, own in translations.items()}
        joined = b"".join(bytes(part.data).translate(tables[part.labels]) for part in parts)
        return np.frombuffer(joined, np.uint8), list(places)
    return np.concatenate([np.take(translations[part.labels], part.numbers()) for part in parts]), list(places)
