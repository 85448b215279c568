"""Volume of a domain whose feeds began, failed and recovered. The polls' records are written directly."""

from datetime import UTC, datetime, time, timedelta

import pytest
from django.utils import timezone

from socialminer.analysis.volume.notes import notices_in
from socialminer.analysis.volume.peaks import peaks_in
from socialminer.analysis.volume.timeline import bar_on
from socialminer.corpus.brands import OWN, save_rival
from socialminer.corpus.select.selection import Selection
from socialminer.corpus.source_brands import declare
from socialminer.monitoring.models import FEED, Collector, Event, PollSchedule, Track
from socialminer.web.volume import draw_volume
from tests.factories import START, add, record


def midnight(days_ago):
    return datetime.combine(timezone.now().date() - timedelta(days_ago), time(), UTC)


@pytest.fixture
def feed(domain):
    PollSchedule.objects.create(domain=domain)

    def collected(name, counts, covered):
        """`counts` by days ago; `covered` as pairs of days ago, where None is now."""
        rows = [
            record(f"{name} {ago} {n}", published=midnight(ago), url=f"https://{name}.example/{ago}/{n}")
            for ago, count in counts.items()
            for n in range(count)
        ]
        source = add(domain, rows, source=name, kind=FEED).source
        periods = [[int((timezone.now() if ago is None else midnight(ago)).timestamp()) for ago in p] for p in covered]
        Track.objects.create(collector=Collector.objects.create(source=source), covered=periods)
        return source

    return collected


def test_a_source_that_begins_later_makes_a_notice_and_no_peak(domain, feed):
    feed("old", dict.fromkeys(range(1, 40), 3), [(39, None)])
    feed("new", dict.fromkeys(range(1, 12), 15), [(11, None)])
    assert peaks_in(Selection(domain)) == []
    assert bar_on(Selection(domain), midnight(2).date()).usual == pytest.approx(18, rel=0.05)
    (notice,) = notices_in(Selection(domain))
    assert (notice.day, notice.text.split(",")[0]) == (midnight(11).date(), "Coverage by new begins here")


def test_an_outage_is_blank_and_a_quiet_day_is_zero(domain, feed):
    feed("only", dict.fromkeys([*range(3, 10), *range(14, 30)], 4), [(29, 13), (9, None)])
    counts = [bar_on(Selection(domain), midnight(ago).date()).count for ago in (14, 12, 10, 9, 1, 0)]
    assert counts == [4, None, None, 4, 0, 0]


@pytest.mark.parametrize(
    ("each", "step", "gap", "is_blank"),
    [(5, 1, 7, True), (5, 1, 1, False), (10, 1, 1, True), (1, 5, 20, False), (1, 5, 90, True)],
)
def test_a_gap_in_a_file_is_blank_where_chance_cannot_explain_it(domain, each, step, gap, is_blank):
    days = [*range(0, 31, step), *range(31 + gap, 62 + gap, step)]
    add(domain, [record(f"Item {day} {n}", day) for day in days for n in range(each)])
    assert bar_on(Selection(domain), START.date() + timedelta(31)).count == (None if is_blank else 0)


@pytest.mark.parametrize("late", ["own", "rival"])
def test_a_brand_is_blank_until_its_own_export_begins(domain, late):
    keys = {"own": OWN, "rival": str(save_rival(domain, "Brewo", "brewo").pk)}
    for role, name in (("own", domain.name), ("rival", "Brewo")):
        days = range(3 if role == late else 0, 6)
        batch = add(domain, [record(f"{name} news {day}", day) for day in days], source=f"{role}.csv")
        declare(batch.source, f"for:{keys[role]}")
    chart = draw_volume("Mentions", {role: Selection(domain, brand=key) for role, key in keys.items()}).chart
    for series in chart.series:
        assert series.values == ([None] * 3 + [1] * 3 if series.name == late else [1] * 6)
    assert bar_on(Selection(domain, brand=keys[late]), START.date()).count is None


def test_a_peak_on_the_day_a_source_recovers_says_so(domain, feed):
    source = feed("only", dict.fromkeys(range(1, 30), 5) | {6: 25}, [(29, None)])
    Event.objects.create(source=source, kind=Event.Kind.RECOVERED, at=midnight(6))
    (peak,) = peaks_in(Selection(domain))
    assert [notice.text for notice in peak.notices] == ["only recovered."]
