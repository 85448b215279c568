import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from socialminer.mining.peaks import read_series


def spans(counts, **options):
    return [(surge.first, surge.last) for surge in read_series(counts, **options).surges]


def test_raised_days_in_a_row_are_one_peak():
    (surge,) = read_series([20] * 30 + [70, 45] + [20] * 10).surges
    assert (surge.first, surge.last, surge.count) == (30, 31, 115)
    assert surge.usual == pytest.approx(40, rel=0.05)


def test_a_sunday_is_judged_against_sundays():
    counts = [100, 100, 100, 100, 100, 20, 20] * 9
    assert spans(counts) == []
    counts[55] = 70
    assert spans(counts) == [(55, 55)]


def test_one_article_becoming_three_is_no_peak():
    assert spans([1, 0, 1, 2, 1, 0, 1] * 5 + [3, 1, 4, 0]) == []


def test_a_burst_in_a_nearly_silent_series_is_a_peak():
    assert spans([0] * 20 + [1] + [0] * 9 + [9] + [0] * 5) == [(30, 30)]


def test_a_peak_in_the_first_days_is_judged_against_later_ones():
    assert spans([12, 50, 11, 9, 10, 12, 8, 11]) == [(1, 1)]


def test_an_earlier_peak_does_not_hide_the_next():
    assert spans([20] * 30 + [900, 20, 20, 60, 20]) == [(30, 30), (33, 33)]


def test_a_peak_does_not_raise_its_weekday_in_a_small_erratic_series():
    counts = np.random.default_rng(3).negative_binomial(5, 1 / 3, 45).tolist()
    counts[25] = 38
    assert read_series(counts).usual[32] < 13


def test_a_lasting_rise_becomes_the_usual_level():
    reading = read_series([20] * 60 + [80] * 40)
    assert reading.surges[-1].last < 80
    assert reading.usual[-1] == pytest.approx(80, rel=0.1)


def test_days_without_collection_do_not_lower_the_usual_level():
    reading = read_series([50] * 10 + [None] * 40 + [50] * 5)
    assert reading.surges == ()
    assert reading.usual[-1] == pytest.approx(50, rel=0.05)


def test_weekends_that_are_always_empty_are_expected_to_be():
    assert read_series([40, 40, 40, 40, 40, 0, 0] * 8).usual[-1] < 2


def test_an_incomplete_day_is_judged_by_the_part_that_has_passed():
    counts = [100] * 30 + [120]
    assert spans(counts) == []
    assert spans(counts, today=30, elapsed=0.1) == [(30, 30)]
    assert read_series([100] * 10 + [3], today=10, elapsed=0.1).usual[3] == pytest.approx(100, rel=0.01)


def test_too_short_a_series_has_no_usual_level():
    assert read_series([5, 90, 4]).usual == (None, None, None)


def test_new_days_leave_old_verdicts_alone():
    counts = np.random.default_rng(1).poisson(30, 150).tolist()
    assert read_series(counts[:100]).usual == read_series(counts).usual[:100]


@pytest.mark.filterwarnings("error")
@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.none() | st.integers(0, 12) | st.integers(0, 10**6), max_size=70), st.floats(0, 1))
def test_peaks_are_apart_and_hold_their_days_counts(counts, elapsed):
    surges = read_series(counts, today=len(counts) - 1, elapsed=elapsed).surges
    for surge in surges:
        assert surge.count == sum(counts[surge.first : surge.last + 1]) > surge.usual
    assert all(surges[n].last + 1 < surges[n + 1].first for n in range(len(surges) - 1))


def test_two_peaks_on_one_weekday_make_no_weekly_pattern():
    counts = [9] * 29
    counts[14], counts[21] = 40, 45
    assert read_series(counts).usual[28] == pytest.approx(9, abs=1)
