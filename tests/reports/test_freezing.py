import json
from dataclasses import replace
from datetime import timedelta

import networkx
import pytest
from django.utils import timezone

from socialminer.corpus.domains import delete_domain
from socialminer.corpus.ingest.removal import remove_source
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError
from socialminer.reports import layouts
from socialminer.reports.contents import LiveContents
from socialminer.reports.formats.registry import FORMATS
from socialminer.reports.frozen.erasing import erase_author
from socialminer.reports.frozen.freezing import FORMAT_VERSION, FrozenContents, freeze
from socialminer.reports.frozen.sharing import share, shared_report
from socialminer.reports.layouts import write_findings
from socialminer.reports.models import Asset, FrozenReport, FrozenRows
from tests.factories import add, record
from tests.reports.examples import WRITER, WRITERS_TITLE, pdf_text, picture, unzipped, written


def files_of(frozen):
    contents = FrozenContents(FrozenReport.objects.get(pk=frozen.pk))
    return {name: written(contents, name) for name in FORMATS}


def restyle(layout, **changes):
    fields = {"title": layout.title, "sections": layout.sections, "accent": layout.accent, "second": layout.second}
    layouts.update_layout(layout, **fields | changes)


def test_a_frozen_report_outlives_its_articles_and_its_layout(february):
    layout = layouts.create_layout(february, "Monthly")
    restyle(layout, logo=layouts.AssetUpload("logo.png", picture()))
    write_findings(layout, february, "summary", "A hard month.")
    frozen = freeze(february, layout)
    before = files_of(frozen)
    live = LiveContents(february, layouts.design_of(layout, february))
    assert all(before[name] == written(live, name) for name in ("html", "csv", "json", "graphml"))

    restyle(layout, title="Renamed", accent="#112233", logo=layouts.AssetUpload("other.png", picture((20, 20))))
    layouts.delete_layout(layout)
    remove_source(february.domain.sources.get())
    add(february.domain, [record("Something else", 40)])
    assert files_of(frozen) == before

    delete_domain(february.domain)
    assert not FrozenRows.objects.exists() and not Asset.objects.exists()


def test_erasing_an_author_leaves_no_trace_and_every_count(february):
    layout = layouts.create_layout(february)
    frozen = freeze(february, layout)
    before = files_of(frozen)
    assert WRITER.encode() in before["html"]

    assert erase_author(february.domain.authors.get(name=WRITER)) == 1
    after = files_of(frozen)
    texts = [after[name] for name in ("html", "csv", "json", "graphml")] + [pdf_text(after["pdf"]).encode()]
    texts += [*unzipped(after["pptx"]).values(), *unzipped(after["xlsx"]).values()]
    for trace in (WRITER, WRITERS_TITLE, "scalded", "quill.example/aria", "quill-1"):
        assert not [text for text in texts if trace.encode() in text], trace

    old, new = (json.loads(files["json"]) for files in (before, after))
    ids = {article["id"] for article in new["articles"]}
    assert len(ids) == len(old["articles"])
    assert ids >= {one for run in new["runs"] for topic in run["topics"] for one in topic["articles"]}
    assert (new["stories"], new["peaks"]) == (old["stories"], old["peaks"])
    graphs = [networkx.parse_graphml(files["graphml"].decode()) for files in (before, after)]
    assert len(graphs[0]) == len(graphs[1])
    assert b"Bob Reply" in after["csv"]
    assert erase_author(february.domain.authors.get(name=WRITER)) == 0


def test_what_arrives_while_a_report_is_frozen_is_in_none_of_it(transactional_db, domain):
    add(domain, [record("Kettles boil over")])
    frozen = freeze(Selection(domain), key="once", progress=lambda done, _: add(domain, [record(f"Late {done}")]))
    contents = FrozenContents(frozen)
    assert Selection(domain).count() > 1
    assert [frozen.count, *(len(list(contents.rows(kind))) for kind in ("table", "articles"))] == [1, 1, 1]
    assert freeze(Selection(domain), key="once") == frozen


def test_a_report_from_a_later_release_is_refused(domain):
    frozen = freeze(Selection(domain))
    frozen.format_version = FORMAT_VERSION + 1
    with pytest.raises(UserError, match="newer"):
        written(FrozenContents(frozen), "html")


def test_a_link_ends_with_its_time_or_its_domain(domain):
    frozen = freeze(Selection(domain))
    lasting, over = share(frozen), share(frozen, 1)
    frozen.links.filter(pk=over.pk).update(expires_at=timezone.now() - timedelta(seconds=1))
    assert [shared_report(token) for token in (lasting.token, over.token, "", "\0")] == [frozen, None, None, None]
    with pytest.raises(UserError):
        share(frozen, 0)
    domain.deleted_at = timezone.now()
    domain.save()
    assert shared_report(lasting.token) is None


def test_findings_belong_to_their_period_and_fit_a_slide(domain):
    june = Selection.from_params(domain, {"from": "2024-06-01", "to": "2024-06-30"})
    layout = layouts.create_layout(june)
    write_findings(layout, june, "volume", "- First\r\n\r\n-5% is little")
    for text in ("a\nb\nc\nd", "long " * 60):
        with pytest.raises(UserError, match="room for 3"):
            write_findings(layout, june, "volume", text)
    assert layouts.design_of(layout, june).findings == {"volume": ["First", "-5% is little"]}
    assert not layouts.design_of(layout, replace(june, end=None)).findings
