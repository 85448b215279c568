import pytest

from socialminer.errors import UserError
from socialminer.sources.files.options import ReadOptions
from socialminer.sources.files.preview import SAMPLE_ROWS, preview, read_header

UNKNOWN = (
    "Nr;Rubrik;Ingress;Adress;Dag;Räckvidd\n"
    "1;Ny fabrik öppnar i norr;Bolaget anställer många i vår;https://a.example/1;03/04/2026 08:15;46000\n"
)


def test_unknown_columns_are_guessed_from_their_content(saved):
    header = read_header(saved(UNKNOWN), ReadOptions(), "a.csv")
    assert not header.is_known
    assert header.guesses == {"title": "Rubrik", "text": "Ingress", "url": "Adress", "published": "Dag"}


def test_plain_columns_need_no_check(saved):
    assert read_header(saved("Title,URL,notes\na,https://a.example,b"), ReadOptions(), "a.csv").is_known
    assert not read_header(saved("Headline,Link\na,https://a.example"), ReadOptions(), "a.csv").is_known


def test_what_is_no_table_has_no_header(saved):
    with pytest.raises(UserError, match="not a table"):
        read_header(saved("Dear Ann\nThanks for the pump"), ReadOptions(), "a.txt")


def test_the_question_is_asked_until_it_is_answered(saved):
    columns = (("title", "Rubrik"), ("published", "Dag"))
    assert preview(saved(UNKNOWN), ReadOptions(columns=columns), "a.csv").ambiguous == "03/04/2026 08:15"
    answered = preview(saved(UNKNOWN), ReadOptions(columns=columns, date_order="dmy"), "a.csv")
    assert "read in the zone UTC" in answered.remarks[-1]
    assert answered.rows[0].published.month == 4


def test_a_row_beyond_the_sample_settles_the_order(saved):
    content = "title,published\n" + "a,03/04/2026\n" * SAMPLE_ROWS + "b,03/24/2026"
    assert preview(saved(content), ReadOptions(), "a.csv").order == "mdy"
