"""The link and reply networks as one directed graph, written as it is read.

NetworkX's writer needs the whole graph in memory. At 100,000 articles the export took twice as long, and 130 MB more.
"""

from collections.abc import Iterator
from typing import IO

from socialminer.reports.contents import Contents
from socialminer.reports.rows import Row
from socialminer.reports.text import writable

_NODE = {
    **dict.fromkeys(
        ("label", "type", "url", "published", "outlet", "author", "channel", "story", "sentiment"), "string"
    ),
    "authority": "double",
    "selected": "boolean",
}
_EDGE = {"relation": "string", "weight": "double"}
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\n": "&#10;", "\t": "&#9;"})


def write(contents: Contents, out: IO[bytes]) -> None:
    out.writelines(f"{line}\n".encode() for line in _lines(contents))


def _lines(contents: Contents) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    for owner, keys in (("node", _NODE), ("edge", _EDGE)):
        for name, kind in keys.items():
            yield f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>'
    yield '<graph edgedefault="directed">'
    for node in contents.rows("nodes"):
        yield f'<node id="{_text(node["id"])}">{_data(node, _NODE)}</node>'
    for edge in contents.rows("edges"):
        yield f'<edge source="{_text(edge["source"])}" target="{_text(edge["target"])}">{_data(edge, _EDGE)}</edge>'
    yield "</graph>\n</graphml>"


def _data(row: Row, keys: dict[str, str]) -> str:
    return "".join(f'<data key="{name}">{_text(row[name])}</data>' for name in keys if row.get(name) not in (None, ""))


def _text(value: object) -> str:
    return writable(value).translate(_ENTITIES) if isinstance(value, str) else str(value).lower()
