"""Columns are judged by their names and their contents."""

import json
import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from socialminer.errors import UserError
from socialminer.sources.files.options import ReadOptions
from socialminer.sources.files.preview import read_header
from socialminer.sources.records import ListedOutlet, Record, Skipped
from tests.sources.files.invented import OPTIONS, VALUES, columns_of, sample, sentence, table

PARAGRAPHS = (Path(__file__).parent / "ordinary_headers.txt").read_text(encoding="utf-8").split("\n\n")[1:]
TABLES = {name.strip(): columns_of(rest) for name, _, rest in (text.partition("|") for text in PARAGRAPHS)}


@pytest.mark.parametrize("rows", [21, 120])
@pytest.mark.parametrize("name", TABLES)
def test_each_field_comes_from_its_column(saved, name, rows):
    columns = TABLES[name]
    layout = read_header(saved(table(columns, rows)), ReadOptions(), "a.csv").layout
    expected = {}
    for header, _, field in columns:
        if field:
            expected.setdefault(field, set()).add(header)
    assert {field: set(names) for field, names in layout.columns.items()} == expected
    assert not layout.guess.date.doubt


@pytest.mark.parametrize("name", TABLES)
def test_the_order_of_the_columns_does_not_matter(read, name):
    def seen(columns):
        rows = read(table(columns))
        return [(row.published, row.rating, row.engagement, bool(row.text)) for row in rows if isinstance(row, Record)]

    shuffled = random.Random(name).sample(TABLES[name], len(TABLES[name]))
    has_twin_dates = any(kind == "soon" for _, kind, _ in shuffled)
    assert [row[has_twin_dates:] for row in seen(shuffled)] == [row[has_twin_dates:] for row in seen(TABLES[name])]


def test_the_writers_words_are_not_the_firms_reply_and_an_avatar_is_no_address(saved):
    guesses = read_header(saved(sample("preview-guesses.csv")), ReadOptions(), "a.csv").guesses
    assert guesses == {"text": "Remarks", "id": "Review ID", "published": "Review Date"}


@pytest.mark.parametrize(
    ("name", "first", "last", "authors"),
    [
        ("review-date-and-created-at.csv", "2026-01-05", "2026-03-14", 0),
        ("same-answer-different-people.csv", "2026-03-16", "2026-03-16", 0),
        ("play-reviews.csv", "2026-02-02 08:10", "2026-02-20 07:05", 1),
        ("tiktok-scraper.csv", "2026-03-02 09:00", "2026-03-14 11:00", 3),
        ("review-site.json", "2026-01-30 10:00", "2026-03-17 08:45", 3),
    ],
)
def test_small_files_have_their_dates_ids_and_authors(read, name, first, last, authors):
    rows = read(sample(name))
    assert (str(rows[0].published)[:16], str(rows[-1].published)[:16]) == (first, last)
    assert len({row.local_id for row in rows} - {""}) == len(rows)
    assert len({row.author for row in rows} - {""}) == authors
    assert all(row.rating or row.url for row in rows)


QUALTRICS = columns_of(
    "StartDate=time | EndDate=soon | Status=word | Progress=count | RecordedDate=soon | ResponseId=id"
    "| RecipientLastName=name | Q1=option | Q2=text | Q3=ten"
)
LABELS = [
    *("Start Date", "End Date", "Response Type", "Progress", "Recorded Date", "Response ID", "Recipient Last Name"),
    *("How often do you use it?", "Tell us more", "How likely are you to recommend it? (0-10)"),
]


def test_a_surveys_further_header_rows_are_no_answers_and_may_name_the_zone(read):
    ids = [json.dumps({"ImportId": header, "timeZone": "America/Denver"}) for header, _, _ in QUALTRICS]
    content = table(QUALTRICS, further=(LABELS, ids))
    labels, import_ids, first, *others = read(content, local_zone="Europe/Berlin")
    assert labels.reason == import_ids.reason == "A further row of the header."
    assert (str(first.published), first.rating, first.author, len(others)) == (
        "2026-01-13 16:24:00+00:00",
        1.17,
        "",
        23,
    )
    assert first.local_id and "\n" not in first.text
    assert read(content, columns=(("text", "Tell us more"),))[2].text == first.text


def test_a_second_header_row_may_be_blank_above_ids_and_dates(read):
    columns = columns_of("Respondent ID=number | Collector ID=longid | Start Date=time | Why?=text | =sometext")
    _, first, second, *_ = read(table(columns, further=(["", "", "", "Open-Ended Response", "Anything else"],)))
    assert (first.local_id, first.text.count("\n"), second.text.count("\n")) == ("700000", 0, 1)


def test_a_row_names_its_brand_but_a_respondents_company_is_none(read):
    assert [row.brand for row in read("brand,text\nVoltra,It leaks\nBrewo,It boils")] == ["Voltra", "Brewo"]
    survey = table(columns_of("Company=word | Why?=text"))
    assert not any(row.brand for row in read(survey))
    assert all(row.brand for row in read(survey, columns=(("brand", "Company"),)))


def test_a_first_row_with_gaps_is_no_header(read):
    assert len(texts := [row.text for row in read("text,date,likes\nOne,,\nTwo,2026-01-13,4\nSix,2026-01-14,2")]) == 3
    assert texts[0] == "One"


def test_a_row_of_known_words_is_no_header(read):
    rows = read(
        "Mikor,Honnan,Ki,Mit\n2026-01-13,Website,Customer,The lid is loose\n2026-01-14,Blog,User,It boils too slowly"
    )
    assert [row.text for row in rows] == ["The lid is loose", "It boils too slowly"]


def test_a_table_without_a_header_loses_no_row(read):
    rows = read(table(columns_of("a=time | b=text | c=url")).partition("\n")[2])
    assert len(rows) == 24
    assert all(row.published and row.url and (row.title or row.text) for row in rows)


@pytest.mark.parametrize(
    "wrap",
    [
        lambda reviews: {"shop": "Voltra", "url": "https://shop.example", "reviews": reviews},
        lambda reviews: {"feed": {"links": [{"rel": "self"}], "entry": reviews}},
        lambda reviews: (
            [{"title": f"Shop {n}", "reviews": [review]} for n, review in enumerate(reviews)]
            + [{"title": "New", "reviews": []}]
        ),
        lambda reviews: {"items": [{"snippet": {"topLevelComment": {"snippet": review}}} for review in reviews]},
    ],
)
def test_reviews_are_found_inside_whatever_wraps_them(read, wrap):
    reviews = [
        {"text": f"It leaks, part {n}", "authorDisplayName": f"Ann{n}", "publishedAt": "2026-01-13"} for n in "ab"
    ]
    assert read(json.dumps(wrap(reviews))) == read(json.dumps(reviews))


def test_a_title_that_most_texts_share_is_left_out(read, remarks):
    content = sample("placeholder-titles.csv")
    assert [row.title for row in read(content) if row.title] == ["Is the kettle lid safe?", "Where is my delivery?"]
    assert "“Comment”" in remarks(content)
    assert all(row.title for row in read(content, columns=(("title", "title"),)))
    assert not any(row.title for row in read(table(TABLES["map"])))


def test_a_headline_that_many_outlets_ran_is_kept(read):
    assert all(row.title for row in read(table(columns_of("title=product | text=text | url=url"))))


def test_answers_and_notes_beside_plain_columns_are_not_read(read):
    rows = read(table(columns_of("title=title | label=text | reason=text | Extra=text | window=count")))
    assert [row for row in rows if row != Record(row.title)] == []


def test_notes_beside_a_list_of_blogs_do_not_make_it_articles(read):
    assert read("url,notes\nann.example,Writes about tea every week") == [ListedOutlet("https://ann.example")]


def test_ticked_options_and_addresses_are_no_open_answers(read):
    chance = random.Random(1)
    rows = [
        (";".join(chance.sample(OPTIONS, chance.randint(1, 3))), f"{n} Old Mill Road", sentence(chance, 9))
        for n in range(60)
    ]
    found = read("When do you use it?,Where do you live?,Why?\n" + "\n".join(map(",".join, rows)))
    assert [row.text for row in found] == [row[2] for row in rows]


def test_a_sheet_of_notes_beside_the_reviews_is_passed_over(read, workbook):
    notes = [["Step", "Done"], ["We cleaned the file by hand", "x"], ["Then we sent it on", "x"]]
    review, note = read(workbook(Notes=notes, Data=[["Review"], ["It leaks"]]))
    assert (review.text, note.reason) == ("It leaks", "A sheet or packed file holds no articles.")


def test_rows_keep_their_places_under_any_options(read):
    content = table(TABLES["complaints"])
    usual, other = read(content), read(content, columns=(("text", "Issue"), ("id", "")), zone="Asia/Tokyo")
    assert len(usual) == len(other) == 24
    assert [type(row) for row in usual[:3]] == [Skipped, Record, Record]


@settings(derandomize=True, max_examples=80, deadline=None)
@given(
    st.lists(st.sampled_from(sorted({column[0] for columns in TABLES.values() for column in columns})), max_size=7),
    st.lists(st.sampled_from(list(VALUES)), min_size=7, max_size=7),
    st.integers(1, 8),
)
def test_any_names_over_any_values_are_read_or_refused(read, headers, kinds, rows):
    try:
        found = read(table([(header, kind, "") for header, kind in zip(headers, kinds, strict=False)], rows))
    except UserError as error:
        assert str(error).endswith(".")
    else:
        assert all(row.rating is None or 1 <= row.rating <= 5 for row in found if isinstance(row, Record))
