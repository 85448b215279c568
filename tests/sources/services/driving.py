"""Shared by the services' tests: posts to fill a fake with, and a poll as its caller would run it."""

import json
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from socialminer.mining.query.parser import parse
from socialminer.sources.http.client import Client
from socialminer.sources.services.polling import run_poll
from socialminer.sources.services.registry import SERVICES
from socialminer.sources.services.types import Outcome, Search
from tests.fakes.services import Post

NOW = datetime(2026, 5, 20, 12, tzinfo=UTC)
SINCE = NOW - timedelta(days=30)


def ago(**how_long):
    return NOW - timedelta(**how_long)


def post(number, published=None, text="", **details):
    """A post that every service finds for "acme", and whose number shows in any record of it."""
    details.setdefault("title", "" if details.get("parent") else f"n{number}n")
    return Post(number, published or ago(hours=3), text or f"n{number}n on #acme", **details)


def posts(count, every=timedelta(minutes=20), first=1, newest=NOW):
    return [post(first + index, newest - every * (index + 1)) for index in range(count)]


def number_of(record):
    return int(f"{record.title} {record.text}".split("n")[1])


def connect(fake, remember=None, **settings):
    return SERVICES[fake.key](Client(["127.0.0.1"], gap=0), {**fake.settings, **settings}, remember)


@dataclass
class Polled:
    position: dict
    pages: list = field(default_factory=list)
    outcome: Outcome | None = None

    @property
    def hits(self):
        return [hit for page in self.pages for hit in page.hits]

    @property
    def numbers(self):
        return sorted(number_of(hit.record) for hit in self.hits)


def poll(service, query="acme", position=None, now=NOW, since=SINCE, **options):
    polled = Polled(position or {})
    *polled.pages, polled.outcome = run_poll(service, Search(parse(query), since, now, **options), position)
    if polled.pages:
        polled.position = json.loads(json.dumps(polled.pages[-1].position))
    return polled


def parents(replies):
    """The number of each reply's parent, or None where the parent is not among the records."""
    numbers = {record.vendor_id: number_of(record) for record in replies.records}
    return {number_of(record): numbers.get(record.parent) for record in replies.records if record.parent}
