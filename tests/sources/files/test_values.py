"""Which column is the date, and what its times, the stars and the sentiment values mean."""

from datetime import UTC, date, datetime

import pytest

from socialminer.errors import UserError
from socialminer.sources.files.options import ReadOptions
from socialminer.sources.files.preview import preview
from tests.sources.files.invented import columns_of, table, written

NEW_YORK = {"local_zone": "America/New_York"}


def column(name, *values):
    return f"text;{name}\n" + "".join(f"Row {n};{value}\n" for n, value in enumerate(values))


def test_two_dates_that_disagree_get_a_question(read, saved):
    content = table(columns_of("text=text | date=time | created_at=later"))
    with pytest.raises(
        UserError, match=r"“date” has “2026-01-13.*“created_at” has “2026-01-22.*--column published=date"
    ):
        read(content)
    assert not preview(saved(content), ReadOptions(), "a.csv").is_ready
    assert read(content, columns=(("published", "created_at"),))[0].published.day == 22


@pytest.mark.parametrize(
    "others",
    [
        "date=time | created_at=loaded",
        "created_at=time | date=loaded",
        "published=time | date=later",
        "date=day | timestamp=time",
        "updated=later | scraped_at=later | date=time",
        "timestamp=loaded | Sent=time",
    ],
)
def test_no_question_where_one_date_is_plainly_the_rows_own(read, others):
    assert read(table(columns_of(f"text=text | {others}")))[0].published == written(0).replace(tzinfo=UTC)


def test_an_undated_file_says_what_was_tried(read, remarks):
    content = table(columns_of("text=text | date=ago | created_at=loaded | scrapedAt=later | user_created=time"))
    assert not any(row.published for row in read(content))
    said = remarks(content)
    assert "“date” holds “2 weeks ago”, which is no full date; “created_at” says when the rows were collected" in said
    assert "“user_created” is the date of something else (--column published=NAME)" in said
    assert "no dates were found in the columns “text”, “Extra”" in remarks(column("Extra", "x"))


def test_dates_that_may_start_with_a_short_year_get_a_question(read):
    content = column("date", *(f"24.03.{day:02}." for day in range(1, 20)))
    with pytest.raises(UserError, match="--date-order ymd or dmy"):
        read(content)
    assert read(content, date_order="ymd")[-1].published == date(2024, 3, 19)
    assert read(column("date", *(f"{day}.03.24" for day in range(10, 20))))[-1].published == date(2024, 3, 19)


def test_some_unread_dates_are_counted(remarks):
    assert "The date of 2 rows is not understood" in remarks(column("published", "2026-01-13", "soon", "soon", ""))


def test_times_without_a_zone_are_in_the_domains(read, remarks):
    content = column("date", "2024-03-01 00:30", "2024-03-01 00:30Z")
    assert [row.published.hour for row in read(content, **NEW_YORK)] == [5, 0]
    assert "in the zone America/New_York" in remarks(content, **NEW_YORK)
    assert read(content, zone="Europe/Berlin", **NEW_YORK)[0].published.hour == 23


@pytest.mark.parametrize(
    "content",
    [
        column("created_utc", "2024-03-01 00:30"),
        column("Date (UTC)", "2024-03-01 00:30"),
        column("date", "1709253000"),
        "Query Id,Query Name,Page Type,Title,Date\n1,a,news,One,2024-03-01 00:30:00.0",
    ],
)
def test_a_known_zone_stays(read, remarks, content):
    assert read(content, **NEW_YORK)[0].published == datetime(2024, 3, 1, 0, 30, tzinfo=UTC)
    assert "zone" not in remarks(content, **NEW_YORK)


@pytest.mark.parametrize("form", ["%Y-%m-%d 00:00:00", "%Y-%m-%dT00:00:00.000Z", "%d %B %Y 12:00 AM", "%FT00:00+09:00"])
def test_a_column_of_midnights_holds_days(read, form):
    days = [date(2024, 3, day) for day in (1, 2, 5)]
    assert [row.published for row in read(column("date", *(day.strftime(form) for day in days)), **NEW_YORK)] == days


def test_one_midnight_among_other_times_is_a_time(read):
    assert read(column("date", "2024-03-01 00:00", "2024-03-01 09:00"), **NEW_YORK)[0].published.hour == 5


@pytest.mark.parametrize(
    ("name", "values", "stars"),
    [
        ("rating", [1, "4,5", 5, 0, ""], [1, 4.5, 5, None, None]),
        ("rating", [1, 1], [1, 1]),
        ("rating", [0, 1, 1], [None] * 3),
        ("rating", [0, 6, 8, 10], [1, 3, 4, 5]),
        ("rating", [10, 40, 50], [1, 4, 5]),
        ("rating", ["bubble_30", "bubble_45"], [3, 4.5]),
        ("rating", [20, 60, 95], [1, 3, 4.75]),
        ("Rating (1-10)", [2, 4], [1, 2]),
        ("stars", ["4.0 out of 5 stars", "Rated 2 out of 5", "8/10", "80%", "3 stars"], [4, 2, 4, 4, 3]),
        ("stars", ["★★★☆☆", "FIVE", "4,0 von 5 Sternen", "5つ星のうち2.0", "1 - Poor"], [3, 5, 4, 2, 1]),
        ("rating", ["PG-13", "R", "Adults only"], [None] * 3),
        ("score", [2, 3], [None] * 2),
        ("stars", [4, 12_000], [None] * 2),
    ],
)
def test_ratings_become_stars(read, name, values, stars):
    assert [row.rating for row in read(column(name, *values))] == stars


def test_another_scale_is_stated_and_a_stray_rating_does_not_set_it(read, remarks):
    assert "from 0 (worst) to 10 (best)" in remarks(column("rating", 2, 9))
    assert [row.rating for row in read(column("rating", 9, *[5] * 100))[:2]] == [None, 5]


def test_sentiment_in_words_and_around_zero(read):
    values = ["-1", "1", "0.01", "Slightly negative", "Mixed", "POS", "négatif", "Post"]
    assert [row.sentiment[:3] for row in read(column("sentiment", *values))] == [
        *("neg", "pos", "neu", "neg", "neu", "pos", "neg", "")
    ]


def test_sentiment_on_an_unknown_scale_is_reported(read, remarks):
    content = column("sentiment", 0, 2, 4, 4, "angry")
    assert not any(row.sentiment for row in read(content))
    assert "sentiment of 5 rows is not understood, and is left empty: “4”, “0”, “2” and “angry”" in remarks(content)
