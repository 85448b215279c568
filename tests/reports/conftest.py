import json
from pathlib import Path

import pytest

from socialminer.corpus.select.selection import Selection
from socialminer.reports.frozen.freezing import freeze, packed
from socialminer.reports.layouts import create_layout, write_findings
from tests.reports.examples import FEBRUARY, fill
from tests.reports.scene import FINDING, stage


@pytest.fixture
def february(domain):
    """The selection of a month with a peak, stories, replies, links, a rival, a tag and a star."""
    fill(domain)
    return Selection(domain, FEBRUARY.start, FEBRUARY.end)


@pytest.fixture(params=["frozen today", "frozen in format 1"])
def frozen_may(request, domain):
    """The scene's report, with a finding."""
    may = stage(domain)
    if request.param == "frozen today":
        layout = create_layout(may)
        write_findings(layout, may, "summary", FINDING)
        return freeze(may, layout)
    sample = json.loads((Path(__file__).parent / "samples" / "format-1.json").read_text("utf-8"))
    frozen = domain.frozen_reports.create(document=json.dumps(sample["document"]), complete=True, **sample["fields"])
    for kind, rows in sample["rows"].items():
        frozen.chunks.create(kind=kind, content=packed(rows))
    return frozen
