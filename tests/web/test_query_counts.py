"""A page asks the database as often for a long history as for a short one."""

from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from socialminer.analysis.topics.models import Topic
from socialminer.corpus.select import columns
from tests.factories import START, add, analyse
from tests.story_examples import about, chatter, story_of


def fill(domain, days, per_day):
    """Three stories and some chatter on each of so many days, up to yesterday."""
    today = (domain.today() - START.date()).days
    span = range(today - days, today)
    stories = [row for subject in ("recall", "strike", "merger") for row in about(subject, [*span] * per_day)]
    add(domain, stories + chatter(span, per_day))
    analyse(domain)


def counts(web, domain):
    day = Topic.objects.filter(run__end__lt=domain.today() - timedelta(1)).latest("run__start").run.start
    pages = {
        "overview": [],
        "run": [day],
        "story": [story_of(domain, "strike").pk],
        "topic": [day, 1],
        "glance": [],
        "stories": [],
        "explore": [],
        "trend": [],
    }
    addresses = {name: reverse(name, args=[domain.slug, *arguments]) for name, arguments in pages.items()}
    found = {}
    for name, address in (addresses | {"home": reverse("home")}).items():
        with CaptureQueriesContext(connection) as queries:
            assert web.get(address).status_code == 200
        found[name] = len(queries)
    return found


def test_pages_take_as_many_queries_for_many_articles_as_for_few(domain, web, monkeypatch):
    monkeypatch.setattr(columns.storage, "BLOCK_SIZE", 64)
    fill(domain, days=8, per_day=5)
    few = counts(web, domain)
    fill(domain, days=40, per_day=5)
    assert counts(web, domain) == few
