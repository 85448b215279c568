"""The JSON report."""

import json
from typing import IO

from socialminer.corpus.selection import Selection
from socialminer.reports.rows import Rows


def write_json(selection: Selection, out: IO[bytes]) -> None:
    rows = Rows(selection)
    report = {kind: list(getattr(rows, kind)()) for kind in ("articles", "runs", "stories", "peaks")}
    out.write(json.dumps(report, ensure_ascii=False).encode() + b"\n")
