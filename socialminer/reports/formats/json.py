"""The JSON that docs/reports.md describes."""

from dataclasses import asdict
from typing import IO, Any

from pydantic_core import to_json

from socialminer.corpus.bulk import chunks
from socialminer.reports.contents import Contents

_ROWS_AT_ONCE = {"articles": 2000, "runs": 1, "stories": 2000, "peaks": 2000}


def write(contents: Contents, out: IO[bytes]) -> None:
    report = asdict(contents.report, dict_factory=_public)
    for position, (kind, size) in enumerate(_ROWS_AT_ONCE.items()):
        out.write(f'{"," if position else "{"}"{kind}":['.encode())
        for number, rows in enumerate(chunks(contents.rows(kind), size)):
            out.write(b"," * bool(number) + to_json(rows)[1:-1])
        out.write(b"]")
    out.write(b',"report":%b}\n' % to_json(report))


def _public(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Without what only means something inside this store, or to a renderer."""
    return {
        name: value for name, value in pairs if name not in ("link", "author", "key", "color", "width", "main_share")
    }
