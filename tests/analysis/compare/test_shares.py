from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from socialminer.analysis.compare.differences import what_sets_apart
from socialminer.analysis.compare.shares import before_and_after, compare_brands, compare_periods, percentages
from socialminer.corpus.brands import save_rival
from socialminer.corpus.domains import set_query
from socialminer.corpus.models import Source
from socialminer.corpus.select.periods import Period
from socialminer.corpus.select.selection import Selection
from socialminer.monitoring.models import Collector, PollSchedule, Track
from tests import factories
from tests.brand_examples import infer
from tests.factories import START, analyse, record

MIDNIGHT = START.replace(hour=0)


def add(domain, rows, **options):
    batch = factories.add(domain, rows, **options)
    infer(domain)
    return batch


def days(first, last):
    return Period(START.date() + timedelta(first), START.date() + timedelta(last))


def daily(title, span, each=1):
    return [record(title, day, local_id=f"{title}{day}-{copy}") for day in span for copy in range(each)]


def within(domain, period):
    return Selection(domain, period.start, period.end)


@pytest.fixture
def rival(domain):
    set_query(domain, "voltra")
    return save_rival(domain, "Brewco", "brewco")


def service(domain, name, rows, **read):
    """A search service, with the days that it has read for each brand's key."""
    add(domain, rows, source=name, kind=name, filtered=True)
    PollSchedule.objects.get_or_create(domain=domain)
    collector = Collector.objects.create(source=Source.objects.get(key=name))
    for brand, (state, span) in read.items():
        seconds = [int((MIDNIGHT + timedelta(day)).timestamp()) for day in (span.start, span.stop + 1)]
        Track.objects.create(collector=collector, brand=brand.removeprefix("_"), **{state: [seconds]})


@settings(derandomize=True)
@given(st.lists(st.integers(0, 10**6), min_size=1, max_size=8).filter(any))
def test_shares_total_a_hundred(counts):
    shares = percentages(counts)
    assert round(sum(shares), 6) == 100
    assert all(abs(share - 100 * count / sum(counts)) < 0.1 for share, count in zip(shares, counts, strict=True))


def test_an_article_counts_once_for_each_brand_however_many_files_hold_it(domain, rival):
    both = record("Voltra against Brewco", 3, url="https://example.com/both")
    add(domain, [*daily("Voltra", range(8), 2), both], source="own.csv")
    add(domain, [*daily("Brewco", range(8)), both], source="rival.csv")
    found = compare_brands(Selection(domain))
    assert [(voice.brand.name, voice.count, voice.percent) for voice in found.voices] == [
        ("voltra", 17, 65.4),
        ("Brewco", 9, 34.6),
    ]
    assert (found.denominator, found.articles().count, found.overlap().count) == (26, 25, 1)


def test_a_file_exported_for_one_brand_gives_no_share(domain, rival):
    add(domain, daily("Voltra", range(8), 2) + daily("Voltra beats Brewco", range(8)))
    found = compare_brands(Selection(domain))
    assert [voice.percent for voice in found.voices] == [None, None]
    assert "no counterpart for Brewco" in found.basis.left_out[0][1]


@pytest.mark.parametrize(
    ("for_rival", "reason"),
    [
        (None, "has not been searched for Brewco"),
        (("covered", range(5, 10)), "covers only"),
        (("capped", range(10)), "only in part"),
    ],
)
def test_a_service_counts_only_if_it_covered_every_brand(domain, rival, for_rival, reason):
    whole, key = ("covered", range(10)), f"_{rival.pk}"
    service(domain, "even", daily("Voltra a", range(10)) + daily("Brewco a", range(10)), **{"_": whole, key: whole})
    service(domain, "uneven", daily("Voltra b", range(10), 5), **{"_": whole} | ({key: for_rival} if for_rival else {}))
    found = compare_brands(within(domain, days(0, 9)))
    assert [(voice.selection.count(), voice.percent) for voice in found.voices] == [(10, 50), (10, 50)]
    assert reason in dict(found.basis.left_out)["uneven"]


def test_a_baseline_file_and_a_later_service_give_shares_of_a_period_that_neither_spans(domain, rival):
    add(domain, daily("Voltra", range(8), 3) + daily("Brewco", range(8)), source="baseline.csv")
    later, rows = ("covered", range(10, 15)), daily("Voltra a", range(10, 15), 3) + daily("Brewco a", range(10, 15))
    service(domain, "later", rows, **{"_": later, f"_{rival.pk}": later})
    found = compare_brands(within(domain, days(-5, 25)))
    assert [(voice.count, voice.percent) for voice in found.voices] == [(39, 75), (13, 25)]


def test_periods_of_different_sources_keep_their_own_shares_but_give_no_change(domain, rival):
    add(domain, daily("Voltra", range(10), 3) + daily("Brewco", range(10)), source="baseline.csv")
    later, rows = ("covered", range(10, 20)), daily("Voltra a", range(10, 20)) + daily("Brewco a", range(10, 20))
    service(domain, "later", rows, **{"_": later, f"_{rival.pk}": later})
    own, _ = before_and_after(Selection(domain), days(0, 9), days(10, 19)).rows
    assert (own.percents, own.points, own.comparison.change) == ((75, 50), None, None)


def test_a_rivals_file_for_fewer_days_gives_no_share(domain, rival):
    add(domain, daily("Voltra", range(20), 4), source="own.csv")
    add(domain, daily("Brewco", range(10, 20), 4), source="rival.csv")
    assert [voice.percent for voice in compare_brands(within(domain, days(0, 25))).voices] == [None, None]


def test_a_source_added_in_the_later_period_makes_no_rise(domain):
    add(domain, daily("Old", range(20), 4), source="old.csv")
    add(domain, daily("New", range(10, 20), 9), source="new.csv")
    found = compare_periods(Selection(domain), [days(0, 9), days(10, 19)])
    assert ([one.count for one in found.counts], found.change) == ([40, 40], 0)


def test_monthly_exports_are_one_series(domain):
    add(domain, daily("A", range(10), 4), source="first.csv")
    add(domain, daily("B", range(10, 20), 6), source="second.csv")
    assert compare_periods(Selection(domain), [days(0, 9), days(10, 19)]).change == 0.5
    uncovered = compare_periods(Selection(domain), [days(-10, -1), days(0, 9)])
    assert (uncovered.basis.is_comparable, uncovered.change) == (False, None)


def test_a_gap_in_a_file_makes_no_fall(domain):
    add(domain, daily("A", [*range(12), *range(18, 20)], 10))
    found = compare_periods(Selection(domain), [days(0, 9), days(10, 19)])
    assert ([one.days for one in found.counts], found.change) == ([10, 4], 0)


def test_a_rivals_own_articles_get_stories(domain, rival):
    subjects = {
        "Brewco recalls leaking espresso machines": 5,
        "Brewco opens factory in Portugal": 4,
        "Voltra wins design award": 6,
    }
    rows = [record(f"{title} {copy}", copy % 3) for title, count in subjects.items() for copy in range(count)]
    add(domain, rows, filtered=True)
    analyse(domain)
    _, brewco = what_sets_apart(compare_brands(Selection(domain)))
    assert [(part.count, part.selection.count()) for part in brewco.stories] == [(5, 5), (4, 4)]
    assert "espresso" in brewco.stories[0].label
