"""Writes format-1.json. Copy this file and scene.py into a checkout of b501385, and run pytest on it there."""

import json
from pathlib import Path

from socialminer.reports import layouts
from socialminer.reports.frozen.freezing import FrozenContents, freeze
from socialminer.reports.rows import KINDS
from tests.reports.scene import FINDING, stage


def test_make(domain):
    may = stage(domain)
    layout = layouts.create_layout(may)
    layouts.write_findings(layout, may, "summary", FINDING)
    frozen = freeze(may, layout)
    fields = {name: getattr(frozen, name) for name in ("title", "period", "count", "format_version", "columns")}
    rows = {kind: list(FrozenContents(frozen).rows(kind)) for kind in KINDS}
    sample = {"invented": True, "fields": fields, "document": json.loads(frozen.document), "rows": rows}
    Path(__file__).with_name("format-1.json").write_text(json.dumps(sample, ensure_ascii=False) + "\n", "utf-8")
