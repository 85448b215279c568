import argparse
import csv
import gzip
import io
import json
import tracemalloc
import zipfile
from datetime import UTC, date, datetime

import pytest
import xlsxwriter
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from socialminer.cli.subject import add_read_options, read_options
from socialminer.errors import UserError
from socialminer.sources.files import cells, limits, table
from socialminer.sources.files.containers import opening, unpack
from socialminer.sources.files.csv_writing import csv_lines
from socialminer.sources.files.reader import ReadOptions, read_file
from socialminer.sources.records import Citation, ListedOutlet, Record, Skipped

TABLE = [
    ["id", "title", "url", "published", "engagement"],
    ["1", "Café’s pump; “quiet”, at last", "https://a.example/1", "2026-11-09 20:15", "1200"],
    ["2", 'The 12" valve', "https://b.example/2", "2026-11-13 08:00", ""],
]
EXPECTED = [
    Record(
        TABLE[1][1], url=TABLE[1][2], published=datetime(2026, 11, 9, 20, 15, tzinfo=UTC), engagement=1200, local_id="1"
    ),
    Record(TABLE[2][1], url=TABLE[2][2], published=datetime(2026, 11, 13, 8, tzinfo=UTC), local_id="2"),
]


def as_csv(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


def zipped(**files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def dated(first, second):
    return CLEAN.replace("2026-11-09 20:15", first).replace("2026-11-13 08:00", second)


CLEAN = as_csv(TABLE)
OBJECTS = [dict(zip(TABLE[0], row, strict=True)) for row in TABLE[1:]]
SAVED_AS = {
    "utf-8 with a mark": CLEAN.encode("utf-8-sig"),
    "utf-16 with tabs": as_csv(TABLE, delimiter="\t").encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-le"),
    "windows-1252 with semicolons": as_csv(TABLE, delimiter=";").encode("cp1252"),
    "sep line": "sep=|\r\n" + as_csv(TABLE, delimiter="|"),
    "old Mac line ends": as_csv(TABLE, lineterminator="\r"),
    "title rows": as_csv([["Title:", "Clippings, November"], [], *TABLE], delimiter=";"),
    "empty rows and columns": as_csv([["", *row, ""] for row in (TABLE[0], [""] * 5, TABLE[1], [" "], TABLE[2])]),
    "other header names": as_csv([["ID ", "HEADLINE", "Link", "Published At", "Engagement"], *TABLE[1:]]),
    "month names": dated("9 November 2026 8:15 PM", "13-Nov-26 08:00"),
    "day first": dated("09.11.2026 20:15", "13.11.2026 08:00"),
    "month first": dated("11/9/26 8:15 pm", "11/13/26 8:00 am"),
    "grouped digits and NA": CLEAN.replace("1200", '"1,200"').replace("08:00,", "08:00,NA"),
    "unescaped quote": CLEAN.replace('"The 12"" valve"', 'The 12" valve'),
    "gzip": gzip.compress(CLEAN.encode()),
    "zstandard": zstandard.compress(CLEAN.encode()),
    "zip": zipped(**{"b.csv": as_csv(TABLE[::2]), "a.csv": as_csv(TABLE[:2]), "__MACOSX/._a.csv": "\0\5"}),
    "json lines": "\n\n".join(map(json.dumps, OBJECTS)),
    "json list": json.dumps(OBJECTS, indent=2),
    "json page": json.dumps({"total": 2, "results": OBJECTS}),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, way):
    assert read(SAVED_AS[way]) == read(CLEAN) == EXPECTED


def test_a_workbook_with_real_dates_and_numbers(read, workbook):
    rows = [[1, *TABLE[1][1:3], datetime(2026, 11, 9, 20, 15), 1200], [2, *TABLE[2][1:3], datetime(2026, 11, 13, 8)]]
    content = workbook(Empty=[], First=[["Clippings"], [], TABLE[0], rows[0]], Second=[TABLE[0], rows[1]])
    assert read(content) == EXPECTED
    assert read(content, sheet="second") == EXPECTED[1:]


def test_a_cell_that_only_says_link_gives_its_target(read):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_row(1, 1, ["Title", "Link"])
        sheet.write_url(2, 1, "https://a.example/about", string="Kettles")
        sheet.write_url(2, 2, "https://a.example/1", string="Open link")
    assert read(file.getvalue()) == [Record("Kettles", url="https://a.example/1")]


def test_a_sheet_without_articles_is_reported(read, workbook):
    _, note = read(workbook(Totals=[["Month", "Sum"], ["May", 3]], Posts=[["title"], ["One"]]))
    assert "sheet “Totals”" in note.content


def test_ids_that_packed_files_reuse_stay_apart(read):
    rows = read(zipped(a="id,text,parent\n1,One,\n2,Reply,1", b="id,text,parent\n1,Other,"))
    assert rows[1].parent == rows[0].local_id != rows[2].local_id


def test_a_rounded_id_is_no_identity(read, workbook):
    assert (
        read("id,text\n2.1197E+18,a")[0].local_id
        == read(workbook(A=[["id", "text"], [2.1197e18, "a"]]))[0].local_id
        == ""
    )
    assert read('{"id": 2119705298334646273, "text": "a"}')[0].local_id == "2119705298334646273"


def test_ambiguous_dates_get_a_question(read):
    content = dated("09/11/2026", "10/11/2026")
    with pytest.raises(limits.AmbiguousDates, match="“09/11/2026” in row 2"):
        read(content)
    assert read(content, date_order="mdy")[0].published == date(2026, 9, 11)


def test_date_and_time_in_two_columns_take_the_given_zone(read):
    assert read("title,date,time\na,2026-11-09,9:15 PM", zone="Europe/Berlin")[0].published == EXPECTED[0].published


def test_an_unreadable_date_leaves_the_article_undated(read):
    assert [row.published for row in read(dated("soon", ""))] == [None, None]


def test_every_row_is_accounted_for(read):
    rows = read('title,author\nGood,Ann\n,Bob\nToo,many,cells\n"Open,Ann\ntitle,author\n"Quoted" start,Ann\nLast,Cy\n')
    assert [row.row for row in rows if isinstance(row, Skipped)] == [3, 4, 6]
    assert [row.title for row in rows if isinstance(row, Record)] == ["Good", '"Open', '"Quoted" start', "Last"]


def test_a_closing_row_of_totals_is_no_article(read):
    assert read(f"{CLEAN},Total,,,1200")[-1].reason == "A row of totals."
    assert read(f"{CLEAN},Total,,2026-11-14,1200")[-1].title == "Total"


def test_a_broken_json_line_is_skipped_alone(read):
    rows = read('{"title": "a"}\n{"title": "b\n{"title": "c", "parent": "7"}')
    assert [type(row) for row in rows] == [Record, Skipped, Record]
    assert rows[2].parent == "7"


def test_links_come_from_the_column_and_the_text(read):
    text = '<p>See <a href="/b">this</a></p>'
    (row,) = read(as_csv([["text", "url", "links"], [text, "https://a.example/a", "javascript:x() https://c.example"]]))
    assert (row.text, row.links) == ("See this", ("https://c.example", "https://a.example/b"))


def test_a_list_of_links(read):
    assert read("Source,Target,Weight\n1,https://a.example,3") == [Citation("1", "https://a.example")]


def test_addresses_alone_list_outlets_unless_they_are_articles(read):
    assert read("id,url,site\n1,ann.example/blog,Ann") == [ListedOutlet("https://ann.example/blog", "Ann", "1")]
    with pytest.raises(UserError, match="no title or text column"):
        read("Rubrik,url\nHej,https://a.example/2026/hej")


def test_our_own_csv_holds_no_formula_and_reads_back(read):
    content = "".join(csv_lines(["title", "text", "engagement"], [["=1+1", "@ann hi", -3]]))
    assert content.endswith("'=1+1,'@ann hi,-3\r\n")
    assert read(content) == [Record("=1+1", "@ann hi")]


def test_very_long_cells_and_single_columns(read):
    assert read("text\nHello, world\n" + "word " * 100_000) == [
        Record(text="Hello, world"),
        Record(text=("word " * 100_000).strip()),
    ]


def test_columns_can_be_named_on_the_command_line(read):
    parser = argparse.ArgumentParser()
    add_read_options(parser)
    options = read_options(
        parser.parse_args(["--column", "title=Rubrik", "--column", "author=", "--file-zone", "+02:00"])
    )
    assert ReadOptions.from_json(json.loads(json.dumps(options.to_json()))) == options
    assert read("Rubrik;author\nHej;Ann", columns=options.columns) == [Record("Hej")]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"", {}, "is empty"),
        (",,\n\n", {}, "is empty"),
        ("title,url\n", {}, "header but no rows"),
        ("Dear Ann\nThanks for the pump\n", {}, "not a table"),
        (b"%PDF-1.7\n\xe2\xe3", {}, "not a table"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), {}, "not a table"),
        ("<!doctype html><title>a</title>", {}, "not a table"),
        ("Rubrik,Dag\nHej,1", {}, "no title or text column among “Rubrik”, “Dag”"),
        (CLEAN, {"columns": (("text", "Body"),)}, "no column “Body”"),
        (CLEAN.encode("cp1252"), {"encoding": "ascii"}, "not written in ascii"),
        (CLEAN, {"encoding": "klingon"}, "no text encoding"),
        (gzip.compress(CLEAN.encode())[:-20], {}, "damaged"),
        (json.dumps(OBJECTS, indent=2)[:-20], {}, "not valid JSON at line"),
        (zipped(a=zipped(b=zipped(c=zipped(d=CLEAN)))), {}, "nested"),
    ],
    ids=range(14),
)
def test_a_refusal_comes_before_any_row_and_names_its_cause(saved, content, options, message):
    with pytest.raises(UserError, match=message):
        read_file(saved(content), ReadOptions(**options))


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ("MAX_FILE_BYTES", "larger than"),
        ("MAX_UNPACKED_BYTES", "unpacks to more"),
        ("MAX_PACKED_FILES", "more than 1 files"),
        ("MAX_LINES", "more than 1 lines"),
        ("MAX_ROWS", "more than 1 rows"),
        ("MAX_CELL_CHARACTERS", "Row 2 .* has a cell"),
    ],
)
def test_limits(saved, monkeypatch, limit, message):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(UserError, match=message):
        read_file(saved(SAVED_AS["zip"]))


@pytest.mark.parametrize("pack", [gzip.compress, zstandard.compress])
def test_a_stream_is_measured_before_it_is_held(read, saved, monkeypatch, pack):
    monkeypatch.setattr(unpack, "_KEPT_UNMEASURED", 100)
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 30 * limits.MEGABYTE)
    assert read(pack(CLEAN.encode())) == EXPECTED
    path = saved(pack(bytes(31 * limits.MEGABYTE)))
    tracemalloc.start()
    try:
        with pytest.raises(UserError, match="unpacks to more"):
            read_file(path)
        assert tracemalloc.get_traced_memory()[1] < 10 * limits.MEGABYTE
    finally:
        tracemalloc.stop()


def test_a_count_below_zero_is_unknown(read):
    assert [row.engagement for row in read("text,engagement\nOne,-4\nTwo,0")] == [None, 0]
    assert read("text,likes,shares\nOne,-1,5")[0].engagement == 5


@pytest.mark.parametrize(
    ("cell", "number"),
    [("1,234", 1234), ("1.234", 1234), ("1 234,00", 1234), ("12.0", 12), ("1.2K", 1200), ("-3", -3), ("many", None)],
)
def test_counts(cell, number):
    assert cells.count(cell) == number


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("title", ["棺蓖辞邯" * 30, "★→★★→" * 9, "😀🔥" * 20])
def test_rare_characters_are_not_taken_for_a_wrong_encoding(read, encoding, title):
    rows = read(as_csv([*TABLE, ["3", title, "https://c.example/3", "", ""]]).encode(encoding))
    assert [row.title for row in rows] == [TABLE[1][1], TABLE[2][1], title]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "cp1252"])
def test_a_file_too_large_for_memory_reads_the_same(read, monkeypatch, encoding):
    rows = [
        (number, f"Café “{number}”\nà côté de la gare", number - number % 3, f"https://a.example/{number // 3}")
        for number in range(40)
    ]
    text = (
        as_csv([("id", "text", "thread", "url"), *rows[:20]])
        + '99,"Never closed\r\n'
        + as_csv([*rows[20:], ("40", "Total")])
    )
    whole = read(text)
    assert [type(row) for row in whole] == [*[Record] * 20, Skipped, *[Record] * 20, Skipped]
    monkeypatch.setattr(table, "MOST_IN_MEMORY", 4000)
    monkeypatch.setattr(opening, "_OPENING_CHARACTERS", 100)
    assert read(text.encode(encoding)) == whole


def test_json_lines_are_read_past_the_opening(read, monkeypatch):
    lines = [json.dumps({"title": f"Pump {number}"}) for number in range(9)]
    text = "\n".join([*lines[:5], '{"title": "Cut', *lines[5:], '{"title": "Late key", "author": "Ann"}'])
    whole = read(text)
    assert (len(whole), type(whole[5]), whole[-1].author) == (11, Skipped, "Ann")
    monkeypatch.setattr(opening, "_OPENING_CHARACTERS", 30)
    assert read(text) == whole


TEXTS = st.text("abé ,;\t|\"'\n", min_size=1).map(lambda text: f"x{text}x")


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.tuples(TEXTS, st.integers(0, 10**19)), min_size=1, unique_by=lambda row: row[1]),
    st.sampled_from(",;\t|"),
    st.sampled_from([0, 1]),
)
def test_any_written_table_is_read_back(read, rows, delimiter, quoting):
    found = read(as_csv([("text", "id"), *rows], delimiter=delimiter, quoting=quoting))
    assert [(row.text, int(row.local_id)) for row in found] == rows


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from(list(SAVED_AS)), st.integers(0, 300), st.integers(0, 20), st.binary(max_size=4))
def test_a_damaged_file_is_read_or_refused_but_never_crashes(saved, way, position, lost, noise):
    content = SAVED_AS[way].encode() if isinstance(SAVED_AS[way], str) else SAVED_AS[way]
    try:
        rows = read_file(saved(content[:position] + noise + content[position + lost :]))
    except UserError as error:
        assert str(error).endswith(".")
    else:
        assert "\\x00" not in repr(list(rows))
