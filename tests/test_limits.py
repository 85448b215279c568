"""Input past the limits in docs/limits.md is refused, and input just inside them is handled, within a cap."""

import gzip
import sys

import pytest

CPU_SECONDS, MEMORY_BYTES = 40, 3 << 30
_WXR = '<?xml version="1.0"?>{}<rss xmlns:wp="http://wordpress.org/export/1.2/"><channel>{}</channel></rss>'
_LAUGHS = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10 if n else "ha"}">' for n in range(10))


@pytest.fixture
def capped(program):
    pytest.importorskip("resource")
    caps = f"[r.setrlimit(k, (n, n)) for k, n in ((r.RLIMIT_CPU, {CPU_SECONDS}), (r.RLIMIT_DATA, {MEMORY_BYTES}))]"
    launcher = f"import os, resource as r, sys; {caps}; os.execv(sys.argv[1], sys.argv[1:])"
    program.command = [sys.executable, "-c", launcher, *program.command]
    return program


@pytest.mark.processes
@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("bomb.csv.gz", lambda: gzip.compress(b"title\n") + gzip.compress(b"a" * 2**26) * 200, "1,024 MB"),
        ("cell.csv", lambda: b"title,text\nOne," + b"word " * 500_000, "characters"),
        ("deep.jsonl", lambda: b'{"title":' + b"[" * 200_000 + b"]" * 200_000 + b"}", "deep.jsonl"),
        ("deep.xml", lambda: _WXR.format("", "<item>" * 200_000 + "</item>" * 200_000).encode(), "100 deep"),
        ("laughs.xml", lambda: _WXR.format(f"<!DOCTYPE rss [{_LAUGHS}]>", "<item>&e9;</item>").encode(), "laughs.xml"),
    ],
)
def test_a_file_past_a_limit_is_refused(capped, name, content, cause):
    (capped.folder / name).write_bytes(content())
    assert cause in capped.refusal("report", name)


@pytest.mark.processes
@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [("--query", "(" * 5000 + "a", "nested"), ("--query", "a " * 20_000, "characters"), ("--window", 9999, "window")],
    ids=["depth", "length", "window"],
)
def test_an_option_past_a_limit_is_refused(capped, option, value, cause):
    (capped.folder / "a.csv").write_text("title\nOne")
    assert cause in capped.refusal("report", "a.csv", option, value)


@pytest.mark.processes
def test_a_thread_of_any_depth_and_dates_of_any_age_are_taken(capped):
    replies = [f"{n},,Reply,{n - 1},2024-01-02" for n in range(10_000, 0, -1)]
    outliers = ["a,Early,,,0001-01-01", "b,Late,,,9999-12-31", "c,Old,,,1971-01-01"]
    rows = ["id,title,text,parent,published", *replies, "0,Opener,,,2024-01-02", *outliers]
    (capped.folder / "a.csv").write_text("\n".join(rows))
    assert len(capped.json("report", "a.csv", "--from", "1900-01-01", "--to", "2099-12-31")["articles"]) == 10_002
