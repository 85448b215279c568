from datetime import date

from socialminer.corpus.select.periods import Period, buckets, fitting_unit, main_period


def test_the_first_and_last_bucket_are_cut_to_the_period():
    period = Period(date(2024, 1, 31), date(2024, 3, 5))
    assert [len(bucket) for bucket in buckets(period, "month")] == [1, 29, 5]
    assert [len(bucket) for bucket in buckets(period, "week")] == [5, 7, 7, 7, 7, 2]


def test_a_stray_date_does_not_stretch_the_period():
    counts = {date(1900, 1, 1): 1, date(2024, 1, 1): 5, date(2024, 1, 9): 5, date(2099, 1, 1): 1}
    assert main_period(counts) == Period(date(2024, 1, 1), date(2024, 1, 9))
    assert main_period(counts | {date(1900, 1, 1): 4}).start == date(1900, 1, 1)


def test_a_unit_that_cannot_be_drawn_is_not_taken():
    assert fitting_unit(Period(date(2000, 1, 1), date(2024, 1, 1)), "day") == "month"
