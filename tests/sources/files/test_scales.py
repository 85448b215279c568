"""Invented ratings on the scales that surveys use."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from socialminer.analysis.tone.verdicts import Given
from socialminer.sources.files.scales import rating, scale_of


def survey(header, values, text="Why?"):
    return f'{text},"{header}"\n' + "".join(f"The lid is loose in week {n},{value}\n" for n, value in enumerate(values))


@pytest.mark.parametrize(
    ("header", "values", "stars"),
    [
        ("Overall satisfaction (1 = very satisfied, 5 = very dissatisfied)", [1, 3, 5], [5, 3, 1]),
        ("Overall satisfaction (1 = very dissatisfied, 5 = very satisfied)", [1, 3, 5], [1, 3, 5]),
        ("Note (1 = sehr gut, 6 = ungenügend)", [1, 2, 5], [5, 4.2, 1.8]),
        ("Schulnote", [1, 2, 3], [5, 4.2, 3.4]),
        ("2. Please rate us from 1 (excellent) to 7 (poor)", [1, 4], [5, 3]),
        ("How would you rate us? Excellent (1) - Poor (5)", [1, 4], [5, 2]),
        ("How would you rate us from 1 to 10, where 1 is the best?", [1, 10], [5, 1]),
        ("How would you rate us from 1 to 10, with 10 being the highest?", [2, 4], [1, 2]),
        ("Please rate the set-up (1 = not at all difficult, 5 = very difficult)", [1, 5], [5, 1]),
        ("Please rate the kettle (1 = poor, 5 = great, 9 = no opinion)", [1, 5, 9], [1, 5, None]),
        ("Please rate the kettle on a scale of 0-4", [0, 2, 4], [1, 3, 5]),
        ("How likely are you to recommend us? (1 = not at all, 5 = extremely)", [1, 5], [1, 5]),
        ("Rating", ["1 - Very satisfied", "2 - Satisfied", "3"], [5, 4, 3]),
        ("Note", [1, 5], [1, 5]),
    ],
)
def test_the_scale_and_its_direction_are_those_stated(read, header, values, stars):
    assert [row.rating for row in read(survey(header, values))] == stars


@pytest.mark.parametrize("header", ["How likely are you to recommend us to a friend?", "NPS"])
@pytest.mark.parametrize("count", [6, 11])
def test_a_recommendation_score_has_detractors_passives_and_promoters(read, remarks, header, count):
    content = survey(header, range(count))
    tones = [Given.of(row.rating, "").stars for row in read(content)]
    assert tones == (["negative"] * 7 + ["neutral"] * 2 + ["positive"] * 2)[:count]
    assert "recommendation score from 0 to 10" in remarks(content)


@pytest.mark.parametrize(
    "content",
    [
        survey("How would you rate it? (1 = tea, 5 = coffee)", [1, 5]),
        survey("How would you rate it? (1 = good, 5 = great)", [1, 5]),
        survey("How would you rate the difficulty? (1 = low, 5 = high)", [1, 5]),
        survey("How would you rate the difficulty?", [1, 5]),
        survey("How would you rate it? (-2 to +2)", [1, 2]),
        survey("How likely are you to recommend us?", [1, 2, 3, 4, 5] * 8),
        survey("Rating (1-5)", [2, 9]),
        survey("Rating", [1, 6]),
        survey("Rating", [8, 17]),
        survey("Note", [1, 2, 4], text="Kommentar"),
    ],
    ids=lambda content: content.partition("\n")[0],
)
def test_a_scale_that_cannot_be_told_gives_no_stars(read, remarks, content):
    assert {row.rating for row in read(content)} == {None}
    assert "set no tone" in remarks(content)
    assert "not understood" not in remarks(content)


def test_a_second_header_row_may_state_the_scale(read):
    content = "StartDate,Q1,Q2\nStart Date,Why?,How would you rate us? (1 = best; 5 = worst)\n"
    content += "".join(f"2026-01-1{n},The lid is loose in week {n},{n}\n" for n in range(1, 6))
    assert [row.rating for row in read(content)[1:]] == [5, 4, 3, 2, 1]


def test_the_account_names_the_scale_unless_it_is_plainly_stars(remarks):
    assert "“Rating” are read from 1 (worst) to 5 (best)." in remarks(survey("Rating", [1, 4]))
    assert "from 5 (worst) to 1 (best)" in remarks(survey("Rating (1 = best)", [1, 4]))
    assert "The ratings" not in remarks(survey("Star rating", [1, 4])) + remarks(survey("Rating", ["4/5", "2/5"]))


PIECES = ["0", "1", "5", "10", " = ", "-", " to ", "(", ")", ", ", "best", "poor", "not ", " NPS ", "/"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES)), st.lists(st.lists(st.sampled_from(PIECES), max_size=3).map("".join)))
def test_any_header_gives_stars_or_nothing(pieces, cells):
    scale = scale_of("".join(pieces), cells)
    assert all(stars is None or 1 <= stars <= 5 for stars in (rating(cell, scale) for cell in cells))
