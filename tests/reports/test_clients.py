"""A client receives only what was chosen."""

import pytest
from django.test import Client
from django.urls import reverse

from socialminer.corpus.domains import set_query
from socialminer.reports.contents import LiveContents
from socialminer.reports.design import SECTIONS, Design
from socialminer.reports.frozen.first_format import without_internals
from socialminer.reports.frozen.freezing import ClientContents, FrozenContents
from socialminer.reports.frozen.sharing import share
from socialminer.reports.model import Cell, Panel, Report, ReportColumn, ReportTable
from tests.factories import analyse
from tests.reports.examples import items_of, panel, pdf_text, unzipped, written
from tests.reports.scene import FINDING, PRIVATE, stage


def private_in(text):
    return [word for word in PRIVATE if word in text]


def test_a_share_link_shows_no_pinned_note_reason_or_file_name(frozen_may):
    address = reverse("shared", args=[share(frozen_may).token])
    page, pdf, slides = (Client().get(address + end).getvalue() for end in ("", "pdf/", "pptx/"))
    for text in (page.decode(), pdf_text(pdf), b"".join(unzipped(slides).values()).decode(errors="replace")):
        assert private_in(text) == []
        assert FINDING in text and "are copies of earlier articles" in text

    whole, shared = FrozenContents(frozen_may).report, ClientContents(frozen_may).report
    assert private_in(str(whole)) == (list(PRIVATE) if frozen_may.format_version == 1 else [])
    assert [one.headline for one in shared.panels] == [one.headline for one in whole.panels]
    assert items_of(panel(shared, "peaks"))[0].byline  # It still warns that collection changed.


@pytest.mark.parametrize(
    ("name", "frozen", "shared"),
    [
        ("Sources", "Tea, and more (1,200), a (1).csv (30) and 2 more.", "Tea, and more (1,200) and imported data."),
        ("Sources", "Tea, and more (12).", "Tea, and more (12)."),
        ("Narrowed to", "lids; Channel: Blog; Sources: a.csv, b.csv", "lids; Channel: Blog; Chosen sources."),
        ("Changes", "1 May 2024: Query edited (all days recounted): ask Bob", "1 May 2024: The query was edited."),
    ],
)
def test_an_old_reports_method_keeps_its_feeds_and_loses_its_files(name, frozen, shared):
    def report(text):
        table = ReportTable([ReportColumn("", 1), ReportColumn("", 6)], [[Cell(name), Cell(text)]])
        return Report("", "", "", None, None, 0, [Panel("method", "Method", "", [table])])

    assert without_internals(report(frozen), ["Tea, and more"]) == report(shared)


def test_a_note_that_is_ticked_for_reports_is_shown(domain):
    may = stage(domain)
    domain.day_notes.update(in_reports=True)
    assert private_in(written(LiveContents(may), "html").decode()) == ["lawyers"]


def test_a_report_on_one_file_does_not_name_it(domain):
    may = stage(domain).but(source=domain.sources.get(name="late-export.csv").pk)
    report = LiveContents(may).report
    assert panel(report, "summary").note == "Narrowed to: Source: a data file."
    assert private_in(str(report)) == []


def test_the_summary_draws_only_on_ticked_sections(february):
    def summary(*sections):
        found = panel(LiveContents(february, Design(sections=("summary", *sections))).report, "summary")
        sentences = found.main[1].sentences if found.main[1:] else []
        return {found.headline, *sentences, *(figure.label for figure in found.main[0].figures)}

    set_query(february.domain, "Brewlux OR Aria")
    analyse(february.domain)
    alone = summary()
    assert alone == {f"{february.count()} mentions in February 2024", "Mentions"}
    added = {key: " ".join(summary(key) - alone) for key in SECTIONS if key != "summary"}
    assert {key for key in added if added[key]} >= {"volume", "peaks", "stories", "sentiment", "channels", "outlets"}
    assert [key for key, text in added.items() if "Aria" in text] == ["stories"]
    assert [key for key, text in added.items() if "negative" in text] == ["sentiment"]
