"""Coverage-guided fuzzing of the parsers that we wrote. Each may refuse its input, but only with a UserError.

pip install atheris
python -m tests.fuzz query|dates|urls|columns -max_total_time=60
"""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["socialminer"]):
    from socialminer.errors import UserError
    from socialminer.mining.query.broad import branches
    from socialminer.mining.query.explain import reading
    from socialminer.mining.query.matcher import Candidate, matches
    from socialminer.mining.query.parser import parse
    from socialminer.sources.dates import DateOrder, parse_date
    from socialminer.sources.files.reader import read_file
    from socialminer.sources.outlets import outlet_of
    from socialminer.sources.urls import canonical_url, is_home_page, usable_url

SCRATCH = Path(tempfile.mkdtemp())


def query(data):
    text = data.decode(errors="ignore")
    with suppress(UserError):
        parsed = parse(text)
        reading(parsed), branches(parsed), matches(parsed, Candidate(text, text))


def dates(data):
    for order in (None, *DateOrder):
        when = parse_date(data.decode(errors="ignore"), order=order)
        assert when is None or 1900 <= when.year <= 2100


def urls(data):
    text = data.decode(errors="ignore")
    is_home_page(text), outlet_of(text, text, text), canonical_url(text)
    assert usable_url(text)[:4].lower() in ("", "http")


def columns(data):
    (SCRATCH / "table.csv").write_bytes(data)
    with suppress(UserError):
        list(read_file(SCRATCH / "table.csv"))


SEEDS = {
    query: ['(a OR "b c"~3) NEAR/2f d* NOT title:{Ef} -site:g.example <<<note>>> author:"h"^2'],
    dates: [
        "2024-03-04T08:15:00+01:00",
        "4 March 2024 8:15 PM EST",
        "03/04/24 08:15",
        "1709540100",
        "20240304T081500Z",
    ],
    urls: ["https://www.google.com/url?url=http://a.example:80/b/amp/?utm_x=1&c=%7e#comment-3", "http://[::1]/@é"],
    columns: [
        "sep=;\nA title\n\nid;Title;text;URL;published;engagement;links;thread;parent\n"
        "1;a;b;a.example/1;2024-01-02;1,5k;;1;",
        '{"id": 1, "title": "a", "links": ["https://a.example"], "published": 1709540100}\n{"text": {"b": null}}',
    ],
}

if __name__ == "__main__":
    [target] = [one for one in SEEDS if one.__name__ == sys.argv[1]]
    (SCRATCH / "seeds").mkdir()
    for number, seed in enumerate(SEEDS[target]):
        (SCRATCH / "seeds" / str(number)).write_text(seed, encoding="utf-8")
    atheris.Setup(
        [sys.argv[0], f"-artifact_prefix={SCRATCH}/", "-timeout=10", *sys.argv[2:], str(SCRATCH / "seeds")], target
    )
    atheris.Fuzz()
