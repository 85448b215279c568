import json
import os
import sqlite3
import sys
from contextlib import closing

import pytest

from socialminer.cli.main import main
from socialminer.files import whole_file
from tests.analysis.test_runs import SUBJECTS, TAILS
from tests.reports.examples import pdf_text


@pytest.fixture
def articles(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(os.environ, "DJANGO_SETTINGS_MODULE", os.environ["DJANGO_SETTINGS_MODULE"])
    titles = [f'"{subject} {tail}"' for subject in SUBJECTS for tail in TAILS]
    rows = [f"a{n},{title},2024-01-0{2 + n % 3}T08:15:00Z" for n, title in enumerate(titles)]
    (tmp_path / "articles.csv").write_text("\n".join(["id,title,published", *rows]))
    return tmp_path / "articles.csv"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--query", "(kettle"], "bracket"),
        (["--from", "2024-02-01", "--to", "2024-01-01"], "before it starts"),
        (["-o", "nowhere/report.pdf"], "does not exist"),
        (["-o", "."], "folder"),
        (["-o", "articles.csv"], "would replace it"),
        (["-o", "report.docx"], "no format"),
        (["-o", "report.pdf", "--format", "json"], "would not open"),
        (["--format", "pptx"], "terminal"),
        (["--sections", "volume,weather"], "no section “weather”"),
        (["--color", "reddish"], "not a colour"),
        (["--logo", "articles.csv"], "picture"),
    ],
)
def test_bad_options_are_refused_before_any_store_is_opened(articles, options, cause, capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert main(["report", "articles.csv", *options]) == 1
    printed = capsys.readouterr()
    assert cause in printed.err and not printed.out
    assert list(articles.parent.iterdir()) == [articles]


def test_a_failure_leaves_the_earlier_file(tmp_path):
    path = tmp_path / "report.pdf"
    path.write_text("last month")
    with pytest.raises(ZeroDivisionError), whole_file(path) as out:
        out.write(b"half")
        out.write(1 / 0)
    assert [(one, one.read_text()) for one in tmp_path.iterdir()] == [(path, "last month")]


@pytest.mark.processes
def test_other_settings_leave_a_stored_domain_as_it_is(program, articles):
    def stored():
        with closing(sqlite3.connect(program.folder / "data" / "socialminer.sqlite3")) as store:
            return list(store.iterdump())

    program.run("import", articles, "--domain", "Kettles")
    before = stored()
    program.run(
        "report",
        "--domain",
        "Kettles",
        "--method",
        "classic",
        "--window",
        "2",
        "--query",
        "NOT zebra",
        "-o",
        "out.json",
    )
    assert stored() == before
    report = json.loads((program.folder / "out.json").read_text())
    assert len(report["articles"]) == 18
    assert [(run["start"], run["end"]) for run in report["runs"]][:2] == [
        ("2024-01-01", "2024-01-02"),
        ("2024-01-02", "2024-01-03"),
    ]

    program.run("report", "--domain", "Kettles", "--title", "For the board", "-o", "board.PDF")
    assert "For the board" in pdf_text((program.folder / "board.PDF").read_bytes())
