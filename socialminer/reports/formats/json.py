"""The JSON that docs/reports.md describes."""

from dataclasses import asdict
from typing import IO, Any

from pydantic_core import to_json

from socialminer.reports.contents import Contents, batches

_INTERNAL = ("link", "author", "authors", "key", "color", "width", "main_share")


def write(contents: Contents, out: IO[bytes]) -> None:
    report = asdict(contents.report, dict_factory=_public)
    for position, kind in enumerate(("articles", "runs", "stories", "peaks")):
        out.write(f'{"," if position else "{"}"{kind}":['.encode())
        for number, rows in enumerate(batches(contents, kind)):
            out.write((b"," if number else b"") + to_json(rows)[1:-1])
        out.write(b"]")
    out.write(b',"report":%b}\n' % to_json(report))


def _public(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Without what only means something inside this store, or to a renderer."""
    return {name: value for name, value in pairs if name not in _INTERNAL}
