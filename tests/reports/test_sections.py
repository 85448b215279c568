from datetime import date
from urllib.parse import parse_qsl

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from socialminer.corpus.domains import set_query, update_domain
from socialminer.corpus.select.periods import Period
from socialminer.corpus.select.selection import Selection
from socialminer.reports.contents import LiveContents
from socialminer.reports.design import Design
from socialminer.reports.model import Bars, TimeChart
from socialminer.reports.periods import month_of, stepped
from socialminer.reports.style import Style
from socialminer.reports.text import clipped, width_of, writable
from tests.factories import add, analyse, record
from tests.reports.examples import FEBRUARY, JANUARY, WRITERS_TITLE, items_of, panel
from tests.story_examples import about, chatter


def report_on(domain, period=FEBRUARY, sections=("summary", "volume", "method")):
    return LiveContents(Selection(domain, period.start, period.end), Design(sections=sections)).report


def method_of(report):
    return {name.text: text.text for name, text in panel(report, "method").main[0].rows}


def test_every_figure_is_the_length_of_its_list(february):
    report = LiveContents(february).report
    keys = {one.key.partition("-")[0] for one in report.panels}
    assert keys >= {"summary", "volume", "peaks", "stories", "story", "voice", "channels", "categories", "quotes"}
    bars = [bar for one in report.panels for block in one.blocks() if isinstance(block, Bars) for bar in block.bars]
    counted = [(bar.count, bar.link) for bar in bars] + [
        (one.value, one.link) for one in report.panels[0].main[0].figures
    ]
    linked = [(count, link) for count, link in counted if link is not None]
    assert len(linked) > 15
    for count, link in linked:
        assert Selection.from_params(february.domain, dict(parse_qsl(link))).count() == count
    for key in ("volume", "peaks", "channels"):
        timeline = panel(report, key).main[0]
        assert isinstance(timeline, TimeChart) and sum(timeline.totals) == report.count

    january = february.but(start=JANUARY.start, end=JANUARY.end).count()
    change = (report.count / 29) / (january / 31) - 1
    assert panel(report, "volume").headline == f"Volume was {change:.0%} higher than in January 2024, by daily average"
    assert "Aria" in panel(report, "peaks").headline
    assert items_of(panel(report, "story-"))[0].url == "https://recall0.example/40"  # The one that is cited.
    assert [item.title for item in items_of(panel(report, "quotes"))] == [f"“{WRITERS_TITLE}”"]


def test_a_story_has_one_colour_in_a_peaks_chart_and_beside_it(domain):
    add(
        domain,
        [*chatter(range(-1, 59), 2), *about("strike", [36] * 2 + [38] * 2 + [40] * 8), *about("recall", [40] * 24)],
    )
    analyse(domain)
    peaks = panel(report_on(domain, sections=("peaks",)), "peaks")
    drawn = [(one.name, one.color) for one in peaks.main[0].series[:-1]]
    assert len(drawn) > 1 and drawn == [(bar.label, bar.color) for bar in peaks.aside[1].bars[: len(drawn)]]


def test_sections_come_in_the_chosen_order_and_empty_ones_drop_out(domain):
    add(domain, chatter(range(30, 40), 1))
    report = report_on(domain, sections=("method", "quotes", "voice", "categories", "experts", "summary"))
    assert [one.key for one in report.panels] == ["method", "summary"]


def test_a_period_that_was_covered_only_in_part_is_not_compared(domain):
    add(domain, chatter(range(20, 59), 2))
    report = report_on(domain)
    assert "Change" not in [figure.label for figure in report.panels[0].main[0].figures]
    assert "Not comparable with the month before: a data file covers only 22 Jan" in panel(report, "volume").note
    (months,) = panel(report, "volume").aside
    assert months.title == "Mentions by month, not comparable"
    assert [bar.text for bar in months.bars] == ["20 in 10 days", "58"]


def test_a_source_that_began_lately_does_not_count_as_growth(domain):
    add(domain, chatter(range(-1, 59), 1))
    add(domain, [record(f"Late {n}", 30 + n % 29) for n in range(200)], source="late.csv")
    volume = panel(report_on(domain), "volume")
    assert volume.headline.startswith("Volume was about the same as in January 2024")
    assert "Left out: a data file covers only 1 Feb" in volume.note


def test_days_that_were_not_collected_are_blank_and_named(domain):
    add(domain, [*chatter([*range(-1, 35), *range(52, 59)], 1), record("Undated", published=None)])
    set_query(domain, "Brewlux")
    report = report_on(domain)
    assert panel(report, "volume").main[0].series[0].values == [1] * 5 + [None] * 17 + [1] * 7
    assert "lower" not in panel(report, "volume").headline
    method = method_of(report)
    assert method["Gaps"] == "Not collected: 6 – 22 Feb 2024. Without a date, and left out: 1 mention."
    assert method["Query"].startswith("Version 1,") and method["Query"].endswith("Brewlux")


def test_days_that_retention_deleted_are_not_called_uncollected(domain):
    add(domain, chatter(range(-1, 59), 1))
    for days in ((domain.today() - date(2024, 2, 11)).days, None):  # Lifting the limit brings nothing back.
        update_domain(domain, retention_days=days)
        analyse(domain)
        report = report_on(domain)
        assert panel(report, "volume").main[0].series[0].values == [None] * 10 + [1] * 19
        assert method_of(report)["Gaps"] == "Deleted for their age: 1 – 10 Feb 2024."
        assert "collected" not in str(report.panels[:2])
        assert report_on(domain, JANUARY).panels[0].headline == "No longer kept"


def test_a_stack_of_accents_is_cut_and_real_scripts_are_not():
    assert clipped("Z" + "\u0301" * 3000 + " and more", 40) == "Z" + "\u0301" * 4 + " and more"
    assert all(writable(text) == text for text in ("Vie\u0323\u0302t", "ပြို့", "བསྒྲུབས", "בְּרֵאשִׁ֖ית"))


def test_nothing_said_and_nothing_collected_read_differently(domain):
    add(domain, chatter(range(30, 59), 1))
    quiet = LiveContents(Selection(domain, FEBRUARY.start, FEBRUARY.end, "toaster")).report
    assert quiet.panels[0].headline == "No mentions"
    assert method_of(quiet)["Narrowed to"] == "toaster"
    assert report_on(domain, month_of(date(2023, 5, 1))).panels[0].headline == "Nothing was collected"


@pytest.mark.parametrize(
    ("period", "following"),
    [
        (JANUARY, FEBRUARY),
        (Period(date(2023, 10, 1), date(2023, 12, 31)), Period(date(2024, 1, 1), date(2024, 3, 31))),
        (Period(date(2024, 1, 29), date(2024, 2, 4)), Period(date(2024, 2, 5), date(2024, 2, 11))),
    ],
)
def test_months_step_by_months_and_other_periods_by_their_length(period, following):
    assert (stepped(period, 1), stepped(following, -1)) == (following, period)
    assert stepped(Period(date.min, date.max), 1) is None


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(max_size=80), st.integers(5, 40))
def test_clipped_text_fits_on_one_line(text, width):
    short = clipped(text, width)
    assert width_of(short) <= width
    assert len(short.splitlines()) <= 1


def test_a_pale_brand_colour_is_darkened_for_text_only():
    colors = Style(accent="#ffe066").colors
    assert colors["1"] == "#ffe066"
    assert max(bytes.fromhex(colors["ink"][1:])) < 150
