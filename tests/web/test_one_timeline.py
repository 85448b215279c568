"""Pages, reports and the API agree on every bar: its count, whether it is blank, its usual level and "at least"."""

from datetime import UTC, datetime, time, timedelta

import pytest
from django.urls import reverse

from socialminer.analysis.volume.timeline import timeline_of
from socialminer.corpus.brands import OWN, save_rival
from socialminer.corpus.select.selection import Selection
from socialminer.corpus.source_brands import declare
from socialminer.monitoring.models import FEED, Collector, PollSchedule, Track
from socialminer.reports.contents import LiveContents
from socialminer.reports.design import Design
from tests.factories import START, add, analyse, record
from tests.story_examples import about, chatter
from tests.web.test_api import HERE, walk


def on(day):
    return START.date() + timedelta(day)


def feed(domain, name, counts, covered, capped=()):
    """`counts` by day after START; the spans run from the start of one such day to the start of another."""

    def spans(pairs):
        return [[int(datetime.combine(on(day), time(), UTC).timestamp()) for day in pair] for pair in pairs]

    PollSchedule.objects.get_or_create(domain=domain, paused=True)
    rows = [
        record(f"{'Kettle' if n else 'Toaster'} {name} {day} {n}", day, url=f"https://{name}.example/{day}/{n}")
        for day, count in counts.items()
        for n in range(count)
    ]
    collector = Collector.objects.create(source=add(domain, rows, source=name, kind=FEED).source)
    Track.objects.create(collector=collector, covered=spans(covered), capped=spans(capped))


@pytest.fixture
def shown(web, domain):
    return lambda name, selection: web.get(f"{reverse(name, args=[domain.slug])}?{selection.query_string()}").context


def values(chart):
    return {series.name: list(series.values) for series in chart.series}


def panel(selection, key):
    (found,) = LiveContents(selection, Design(sections=(key,))).report.panels
    return found


@pytest.mark.parametrize("query", ["", "kettle"])
@pytest.mark.parametrize(("last", "unit"), [(59, "day"), (229, "week")])
def test_pages_reports_and_the_api_agree_bar_for_bar(domain, shown, api, query, last, unit):
    outage, quiet = range(18, 35), range(41, 48)
    counts = {day: 3 for day in range(230) if day not in outage and day not in quiet} | {12: 20}
    feed(domain, "only", counts, covered=[(0, 18), (35, 52), (53, 230)], capped=[(52, 53)])
    selection = Selection(domain, on(0), on(last), query=query)
    timeline, overview, explore = timeline_of(selection), shown("overview", selection), shown("explore", selection)
    report = panel(selection, "volume")

    drawn = values(report.main[0])
    assert report.main[0].unit == explore["volume"].unit == unit
    assert values(overview["chart"]) == values(shown("peaks", selection)["chart"]) == drawn
    assert list(values(explore["volume"].chart).values()) == [drawn["Mentions"]]
    by_day = {row["day"]: row["articles"] for row in walk(api, f"{HERE}/volume?{selection.query_string()}")}
    for bar, count, usual in zip(timeline.bars, drawn["Mentions"], drawn["Usual level"], strict=True):
        is_blank = all((day - on(0)).days in outage for day in bar)
        assert (count is None, usual is None) == (is_blank, is_blank)
        assert (count or 0) == sum(by_day.get(str(day), 0) for day in bar)
    assert None in drawn["Mentions"] and 0 in drawn["Mentions"]

    assert overview["at_least"] and explore["volume"].capped_days == 1
    assert "On 1 day a source was read only in part" in report.note
    assert overview["blank_days"] == len(outage) and f"Nothing was collected on {len(outage)} days" in report.note
    if unit == "day":
        peak = walk(api, f"{HERE}/peaks?{selection.query_string()}")[0]
        assert (peak["articles"], round(peak["usual"], 1)) == (drawn["Mentions"][12], drawn["Usual level"][12])


def test_a_week_has_no_usual_level_unless_all_its_collected_days_have_one(domain, shown):
    feed(domain, "old", dict.fromkeys(range(230), 1), covered=[(0, 230)])
    feed(domain, "new", dict.fromkeys(range(227, 230), 9), covered=[(227, 230)])
    selection = Selection(domain, on(0), on(229))
    drawn = values(shown("overview", selection)["chart"])
    assert drawn == values(panel(selection, "volume").main[0])
    assert (drawn["Mentions"][-2:], drawn["Usual level"][-2:]) == ([7, 34], [pytest.approx(7, abs=0.3), None])


def test_a_brand_is_blank_on_the_page_and_in_the_report_until_its_export_begins(domain, shown, web):
    for key, name, first in ((OWN, domain.name, 0), (save_rival(domain, "Brewo", "brewo").pk, "Brewo", 1)):
        batch = add(domain, [record(f"{name} news {day}", day) for day in range(first, 9)], source=f"{name}.csv")
        declare(batch.source, f"for:{key}")
    selection = Selection(domain, on(0), on(8))
    expected = {domain.name: [1] * 9, "Brewo": [None] + [1] * 8}
    assert values(shown("compare", selection)["chart"]) == values(panel(selection, "voice").main[0]) == expected
    shares = web.get(reverse("compare", args=[domain.slug]), selection.params() | {"chart": "share"}).context["chart"]
    assert list(values(shares).values()) == [[None] + [50] * 8] * 2


def test_a_small_peak_is_split_into_counts_without_percentages(domain):
    add(domain, [*chatter(range(20), 2), *about("recall", [12] * 12)])
    analyse(domain)
    bars = panel(Selection(domain), "peaks").aside[1].bars
    assert sum(bar.count for bar in bars) == 14 and [bar.text for bar in bars] == [str(bar.count) for bar in bars]


def test_only_a_bar_that_reaches_today_is_still_filling(domain):
    today = domain.today()
    add(domain, [record(f"Post {ago}", published=datetime.now(UTC) - timedelta(ago)) for ago in range(40)])
    *earlier, last = timeline_of(Selection(domain), "month").bars
    assert last.incomplete and not any(bar.incomplete for bar in earlier)
    assert not timeline_of(Selection(domain, end=today - timedelta(1)), "month").bars[-1].incomplete


def test_compared_articles_are_listed_without_making_the_panels_first(domain):
    add(domain, [record(f"Post {day}", day) for day in range(14)])
    selection = Selection(domain, on(7), on(13))
    rows = LiveContents(selection, Design(sections=("volume",))).rows("compared")
    assert [row["day"] for row in rows] == [str(on(day)) for day in range(7)]
    assert not list(LiveContents(selection, Design(sections=("peaks",))).rows("compared"))
