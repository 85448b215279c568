"""500 feeds on distinct loopback addresses, each taking 200 ms, against a plain feedparser loop.

    python -m benchmarks.feed_polling [--entries 10]

The clock runs from the analyst's click until every feed's entries are stored, matched and indexed. The program is up,
and has polled one feed before. No page is fetched. The first round finds
every entry new; in the second, a tenth of the feeds have one new entry and the rest answer 304, to the loop as well.
It needs Linux, for 127.0.0.0/8, and PostgreSQL and Redis for the second set-up.
"""

import argparse
import os
import random
import sqlite3
import tempfile
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from functools import partial
from pathlib import Path

import feedparser
import psycopg
import requests

from tests.fakes.blogs import Blog, Post, ago, item, rss
from tests.fakes.server import Reply, Server
from tests.installation import Installation, distributed, single
from tests.program import printed
from tests.servers import wait_for

DELAY = 0.2
WORDS = "battery range motor frame brake recall price dealer service commute winter review launch app repair".split()  # noqa: SIM905


class Feed(Server):
    def __init__(self, number: int, entries: int):
        super().__init__(f"127.1.{number // 250}.{number % 250 + 1}")
        self.random, self.items = random.Random(number), []
        for _ in range(entries):
            self.publish()
        self.feed_url = self.add("/feed", self.serve)

    def publish(self) -> None:
        """A post of 300 words. One in ten is on the subject."""
        vocabulary = [*WORDS, "the", "and", "with", *(f"word{self.random.randrange(5000)}" for _ in range(60))]
        title = " ".join(self.random.sample(WORDS, 5)) + (" voltra" if self.random.random() < 0.1 else "")
        text = " ".join(self.random.choices(vocabulary, k=300))
        published, url = ago(hours=self.random.uniform(0, 24 * 14)), f"{self.url}/post-{len(self.items)}"
        self.items.insert(0, item(Post("", title, f"The talk of the town and more: {text}", published, url=url)))
        self.body = rss(self.items, f"Blog at {self.address}", self.url).encode()

    def serve(self, request) -> Reply:
        etag = f'"{len(self.items)}"'
        if request.headers.get("If-None-Match") == etag:
            return Reply(status=304, delay=DELAY)
        return Reply(self.body, headers={"ETag": etag}, content_type="application/rss+xml", delay=DELAY)


def publish_some(feeds: list[Feed]) -> None:
    for feed in feeds[::10]:
        feed.publish()


def plain_loop(feeds: list[Feed]) -> list[float]:
    etags, seconds = {}, []
    for _ in range(2):
        started = time.perf_counter()
        for feed in feeds:
            etags[feed] = feedparser.parse(feed.feed_url, etag=etags.get(feed)).get("etag") or etags[feed]
        seconds.append(time.perf_counter() - started)
        publish_some(feeds)
    return seconds


class Analyst:
    """Uses the pages as a browser would, and watches the database to see when the work is done."""

    def __init__(self, site: Installation):
        self.session = requests.Session()
        self.address, url = site.address, site.program.environment["DATABASE_URL"]
        path = site.program.folder / "data" / "socialminer.sqlite3"
        self.database = psycopg.connect(url, autocommit=True) if url else sqlite3.connect(path, timeout=60)
        welcome = printed(site.processes["web"], r"/welcome/\S+")
        self.session.get(self.address + welcome)
        self.post(welcome, username="analyst", password1="only for the benchmark", password2="only for the benchmark")

    def post(self, path: str, **fields: object) -> None:
        fields["csrfmiddlewaretoken"] = self.session.cookies["socialminer_csrf"]
        assert self.session.post(self.address + path, fields, allow_redirects=False).status_code == 302, path

    def value(self, query: str) -> int:
        return self.database.execute(query).fetchone()[0]

    def timed(self, polls: int, path: str, **fields: object) -> float:
        done = "SELECT count(*) FROM monitoring_poll WHERE status = 'complete'"
        before, started = self.value(done), time.perf_counter()
        self.post(path, **fields)
        wait_for(lambda: self.value(done) >= before + polls, "the polls")
        seconds = time.perf_counter() - started
        time.sleep(4)  # One sweep, so that the analysis is asked for. It ends before the next round.
        wait_for(lambda: not self.value("SELECT count(*) FROM jobs_job WHERE finished_at IS NULL"), "analysis", 300)
        return seconds


def ours(feeds: list[Feed], install: Callable[[Path], AbstractContextManager[Installation]]) -> list[float]:
    with tempfile.TemporaryDirectory() as folder, Blog() as warm_up, install(Path(folder)) as site:
        warm_up.publish("first", "Voltra")
        analyst = Analyst(site)
        analyst.timed(1, "/new/monitor/", name="Voltra", time_zone="UTC", feeds=warm_up.feed_url)
        links = analyst.value("SELECT id FROM corpus_source WHERE kind = 'links'")
        analyst.post(f"/d/voltra/sources/{links}/change/", action="switch")
        first = analyst.timed(len(feeds), "/d/voltra/sources/add/", feeds="\n".join(feed.feed_url for feed in feeds))
        publish_some(feeds)
        second = analyst.timed(len(feeds) + 1, "/d/voltra/sources/schedule/", action="poll")
        assert analyst.value("SELECT count(*) FROM corpus_article") == 1 + sum(len(feed.items) for feed in feeds)
        return [first, second]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--feeds", type=int, default=500)
    parser.add_argument("--entries", type=int, default=10, help="in each feed (default: WordPress's 10)")
    args = parser.parse_args()
    os.environ["no_proxy"] = "*"

    def measure(poll: Callable[[list[Feed]], list[float]]) -> list[float]:
        with ExitStack() as stack:
            return poll([stack.enter_context(Feed(number, args.entries)) for number in range(args.feeds)])

    measured = {
        "One process, SQLite": measure(partial(ours, install=single)),
        "PostgreSQL, Redis and workers": measure(partial(ours, install=distributed)),
    }
    baseline = measure(plain_loop)
    print(f"{'':36}{'First round':>20}{'Second round':>20}")
    for name, seconds in {"feedparser loop": baseline, **measured}.items():
        cells = (f"{took:.1f} s, {plain / took:.1f}×" for took, plain in zip(seconds, baseline, strict=True))
        print(f"{name:36}" + "".join(f"{cell:>20}" for cell in cells))


if __name__ == "__main__":
    main()
