"""The JSON that docs/reports.md describes."""

import json
from dataclasses import asdict
from typing import IO, Any

from socialminer.corpus.bulk import chunks
from socialminer.reports.contents import Contents

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def write(contents: Contents, out: IO[bytes]) -> None:
    report = asdict(contents.report, dict_factory=_public)
    for position, kind in enumerate(("articles", "runs", "stories", "peaks")):
        out.write(f'{", " if position else "{"}"{kind}": ['.encode())
        for number, rows in enumerate(chunks(contents.rows(kind), 2000)):
            out.write(f"{', ' if number else ''}{_encode(rows)[1:-1]}".encode())
        out.write(b"]")
    out.write(f', "report": {_encode(report)}}}\n'.encode())


def _public(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Without what only means something inside this store, or to a renderer."""
    return {
        name: value for name, value in pairs if name not in ("link", "author", "key", "color", "width", "main_share")
    }
