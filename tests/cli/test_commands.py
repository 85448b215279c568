import random
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import date, timedelta
from urllib.request import urlopen

import pytest

from tests.analysis.test_runs import SUBJECTS, TAILS
from tests.program import ROOT, printed

pytestmark = pytest.mark.processes


@pytest.fixture
def articles(tmp_path):
    titles = [f'"{subject} {tail}"' for subject in SUBJECTS for tail in TAILS]
    rows = [
        f"a{n},{title},https://blog{n}.example/{n},2024-01-0{2 + n % 3}T08:15:00Z" for n, title in enumerate(titles)
    ]
    path = tmp_path / "articles.csv"
    path.write_text("\n".join(["id,title,url,published", *rows]))
    return path


def test_a_report_on_files_equals_one_on_the_imported_domain(program, articles):
    loose = program.json("report", articles, "--format", "json")
    assert not (program.folder / "data").exists()
    assert "18 added + 0 duplicates" in program.run("import", articles, "--domain", "Kettles").stderr
    assert "0 added + 18 duplicates" in program.run("import", articles, "--domain", "kettles").stderr
    stored = program.json("report", "--domain", "Kettles", "--format", "json")
    assert all(loose[key] == stored[key] for key in ("articles", "runs", "stories", "peaks"))

    [run] = [run for run in loose["runs"] if (run["start"], run["end"]) == ("2024-01-02", "2024-01-05")]
    groups = {frozenset(topic["articles"]) for topic in run["topics"]}
    assert groups == {frozenset(f"a{n}" for n in range(start, start + 6)) for start in (0, 6, 12)}
    assert loose["articles"][0]["published"] == "2024-01-02T08:15:00Z"


@pytest.mark.parametrize("count", [1, 12])
def test_one_article_or_identical_titles_give_a_sensible_report(program, tmp_path, count):
    path = tmp_path / "same.csv"
    path.write_text("id,title,published\n" + "".join(f"{n},Copper kettle recalled,2024-01-02\n" for n in range(count)))
    report = program.json("report", path, "--format", "json")
    assert len(report["articles"]) == count
    assert [len(topic["articles"]) for topic in report["runs"][0]["topics"]] == ([count] if count > 1 else [])


def test_bad_input_ends_with_one_sentence_and_leaves_no_domain(program, tmp_path):
    (tmp_path / "empty.csv").touch()
    assert "empty" in program.refusal("import", "empty.csv", "--domain", "Kettles")
    assert "no domain" in program.refusal("report", "--domain", "Kettles")
    assert "missing.csv" in program.refusal("report", "missing.csv")
    assert "either" in program.refusal("report")
    assert "--from" in program.refusal("report", "empty.csv", "--from", "yesterday")


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", str(ROOT / "manage.py"), "report", "--help"]
    loaded = set(re.findall(r"\|\s+(\w+)", subprocess.run(command, capture_output=True, text=True, check=True).stderr))
    assert "socialminer" in loaded
    assert not loaded & {"numpy", "django", "celery"}


def test_a_json_report_loads_neither_celery_nor_plotly(program, articles):
    program.environment["PYTHONPROFILEIMPORTTIME"] = "1"
    loaded = set(re.findall(r"\|\s+(\w+)", program.run("report", articles, "--format", "json").stderr))
    assert "numpy" in loaded
    assert not loaded & {"celery", "plotly"}


def test_the_server_prints_the_owners_link_and_stops_cleanly(program):
    with program.running("--port", 0) as server:
        link = printed(server, r"http://127\.0\.0\.1:\d+/welcome/\w+/")
        with urlopen(link) as page:
            assert b'type="password"' in page.read()
        assert "in use" in program.refusal("serve", "--port", re.search(r":(\d+)/", link)[1])
    assert server.returncode == 0
    assert (program.folder / "data" / "secret.key").stat().st_size >= 50


@pytest.mark.processes
def test_a_sentence_model_that_cannot_be_used_is_refused_before_anything_is_stored(program, tmp_path):
    (tmp_path / "a.csv").write_text("title\nA kettle\n")
    assert "onnx" in program.refusal("import", "a.csv", "--domain", "Kettles", "--sentence-model", tmp_path).lower()
    assert not (tmp_path / "data").exists()


def test_two_processes_share_a_large_analysis_and_find_what_one_does(program, tmp_path):
    chance = random.Random(1)
    lines = [
        f"{n},{chance.choice(SUBJECTS)} {chance.choice(TAILS)},{date(2024, 1, 1) + timedelta(n // 100)}"
        for n in range(6_000)
    ]
    path = tmp_path / "large.csv"
    path.write_text("\n".join(["id,title,published", *(line.replace(", ", " ") for line in lines)]))
    runs = []
    for workers in ("1", "2"):
        program.environment["SOCIALMINER_WORKERS"] = workers
        program.run("import", path, "--domain", workers)
        runs.append(program.json("report", "--domain", workers)["runs"])
    alone, shared = ([[topic["articles"] for topic in run["topics"]] for run in found] for found in runs)
    assert alone == shared != []
    with closing(sqlite3.connect(program.folder / "data" / "socialminer.sqlite3")) as store:
        analysis = "kind IN ('analysis.fit', 'opinion.rate', 'stories.link')"
        processes = f"SELECT count(DISTINCT worker_pid) FROM jobs_job WHERE {analysis} GROUP BY domain_id"
        assert store.execute(processes).fetchall() == [(1,), (2,)]


def test_a_name_that_the_terminal_cannot_spell_is_escaped(program, articles):
    program.environment["PYTHONIOENCODING"] = "cp1252"
    assert program.run("import", articles, "--domain", "水壶").stdout.startswith("\\u6c34\\u58f6: 18 articles")
