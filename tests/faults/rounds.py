"""One round is a whole job of work in a new domain: an import, a poll, the analysis and a report."""

import csv
import io
import time
from collections import Counter, defaultdict
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

from django.db import Error, connection
from django.db.models import Count, F
from django.utils import timezone

from socialminer.accounts.teams import first_team
from socialminer.analysis.topics.models import Topic, TopicMembership
from socialminer.corpus.domains import create_domain, delete_domain, set_query
from socialminer.corpus.ingest.imports import start_import
from socialminer.corpus.models import Sighting
from socialminer.corpus.select.selection import Selection
from socialminer.jobs.models import Job
from socialminer.jobs.outages import outage_of
from socialminer.jobs.worker import plan
from socialminer.monitoring.subscriptions import add_feeds
from socialminer.reports.downloads import request_freezing
from socialminer.reports.frozen.freezing import FrozenContents, frozen_reports
from tests.fakes.blogs import Blog
from tests.servers import wait_for

QUERY = "kettle"
PHASES = {"import": "corpus.", "poll": "monitoring.", "analysis": "analysis.", "report": "reports."}
MAKERS = ("Arden", "Brisk", "Corvo", "Dunmore", "Elgin", "Fenwick", "Garnet", "Halden")
EVENTS = (
    "recalls copper kettle",
    "opens kettle factory",
    "cuts kettle prices",
    "wins design award",
    "buys toaster firm",
)
ASIDES = ("today", "report says", "at last", "in Europe", "after delay", "again", "to applause")


def run_rounds(saboteur, rng, wanted, rows):
    table, injected = _table(rng, rows), Counter()
    with ExitStack() as stack:
        blogs = [stack.enter_context(Blog(f"127.0.3.{number}", delay=0.4)) for number in range(1, 5)]
        for blog in blogs:
            for number in range(4):
                blog.publish(f"post-{number}", _headline(rng), published=_moment(rng))
        work = Work(saboteur, table, [blog.feed_url for blog in blogs])
        expected = work.round("Undisturbed", lambda *_: None)
        assert expected["reports"] == [True]
        faults = saboteur.faults() | {"edit query": work.edit_query, "delete domain": work.delete_neighbour}
        # Every fault meets every phase before any pair is repeated.
        decks = defaultdict(list)

        def disturb(domain, phase):
            if injected.total() < wanted and work.reaches(domain, phase):
                decks[phase] = decks[phase] or rng.sample(sorted(faults), len(faults))
                name = decks[phase].pop()
                time.sleep(rng.uniform(0, 0.15))
                print(f"{domain.name}: {name} during {phase}", flush=True)
                faults[name]()
                injected[name] += 1

        number = 0
        while injected.total() < wanted:
            number += 1
            found = work.round(f"Round {number}", disturb)
            assert not (differing := [part for part in expected if found[part] != expected[part]]), differing
    print(f"{injected.total()} faults in {number} rounds, no difference: {dict(sorted(injected.items()))}")


class Work:
    def __init__(self, saboteur, table, feeds):
        self.saboteur, self.table, self.feeds = saboteur, table, feeds

    def round(self, name, disturb):
        self.domain = domain = self._patiently(lambda: create_domain(first_team(), name, query=QUERY))
        self._patiently(lambda: start_import(domain, io.BytesIO(self.table), "articles.csv"))
        disturb(domain, "import")
        disturb(domain, "analysis")
        self._patiently(lambda: add_feeds(domain, self.feeds))
        disturb(domain, "poll")
        disturb(domain, "analysis")
        self._settle()
        self._patiently(lambda: request_freezing(Selection(domain), None, None))
        disturb(domain, "report")
        self._settle()
        found = self._patiently(lambda: _contents(domain))
        self._patiently(lambda: delete_domain(domain))
        return found

    def reaches(self, domain, phase):
        """Wait until a job of the phase is running. False if the domain's work ends first."""
        running = Job.objects.filter(domain_id=domain.pk, kind__startswith=PHASES[phase], state=Job.State.RUNNING)

        def look():
            return "running" if running.exists() else self._is_idle() and "idle"

        return wait_for(lambda: self._patiently(look), phase, 300) == "running"

    def edit_query(self):
        self._patiently(lambda: set_query(self.domain, "toaster"))
        time.sleep(0.5)
        self._patiently(lambda: set_query(self.domain, QUERY))

    def delete_neighbour(self):
        doomed = self._patiently(lambda: create_domain(first_team(), "Doomed", query=QUERY))
        self._patiently(lambda: start_import(doomed, io.BytesIO(self.table), "articles.csv"))
        self.reaches(doomed, "analysis" if self.domain.pk % 2 else "import")
        self._patiently(lambda: delete_domain(doomed))

    def _settle(self):
        wait_for(lambda: self._patiently(self._is_idle), "the jobs to end", 300)
        assert not (failed := list(Job.objects.filter(state=Job.State.FAILED).values_list("kind", "error"))), failed

    def _is_idle(self):
        shown = Topic.objects.filter(run__profile__domain=self.domain.pk, run__profile__active=True)
        assert not shown.alias(held=Count("memberships")).exclude(size=F("held")).exists(), "A run is half-written."
        soon = Job.objects.filter(state__in=Job.UNFINISHED, not_before__lte=timezone.now() + timedelta(minutes=1))
        if soon.exists():
            return False
        plan()
        return not soon.exists()

    def _patiently(self, step):
        """As a user would, try again while the machine is down."""
        for _ in range(300):
            self.saboteur.revive()
            try:
                return step()
            except (Error, OSError) as error:
                if not outage_of(error):
                    raise
                connection.close()
                time.sleep(0.2)
        raise AssertionError("The store did not come back.")


def _headline(rng):
    return f"{rng.choice(MAKERS)} {rng.choice(EVENTS)} {rng.choice(ASIDES)}"


def _moment(rng):
    return datetime(2024, 1, 2, tzinfo=UTC) + timedelta(seconds=rng.randrange(40 * 86400))


def _table(rng, rows):
    """With links, replies and a hundred repeats."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(["id", "title", "url", "published", "links", "parent"])
    distinct = rows - 100
    for number in range(rows):
        n, cited = number if number < distinct else rng.randrange(distinct), rng.randrange(distinct)
        links, parent = (f"https://site{cited % 50}.example/{cited}", cited if number % 10 == 0 else "")
        writer.writerow([number, _headline(rng), f"https://site{n % 50}.example/{n}", _moment(rng), links, parent])
    return out.getvalue().encode()


def _is_whole(frozen):
    """A report that was frozen in the moment of the other query rightly has that query's count."""
    query = frozen.domain.query_versions.get(number=frozen.query_version).text
    rows = sum(1 for _ in FrozenContents(frozen).rows("articles"))
    return rows == frozen.count and (query != QUERY or rows == Selection(frozen.domain).count())


def _contents(domain):
    """Everything that a user can see, without row ids."""
    names = {pk: f"{url} {own}" for pk, url, own in domain.articles.values_list("pk", "url", "external_id")}
    columns = ("title", "published", "standing", "link_authority", "cited_by", "tones__label")
    articles, stories, topics = [], defaultdict(set), defaultdict(list)
    for pk, parent, thread, story, *said in domain.articles.values_list("pk", "parent", "thread", "story", *columns):
        articles.append((names[pk], names.get(parent), names.get(thread), *said))
        stories[story].add(names[pk])
    members = TopicMembership.objects.filter(topic__run__profile__domain=domain, topic__run__profile__active=True)
    for *topic, article in members.order_by("position").values_list("topic__run__start", "topic__name", "article"):
        topics[tuple(topic)].append(names[article])
    return {
        "articles": Counter(articles),
        "sightings": Sighting.objects.filter(source__domain=domain).count(),
        "links": Counter((names[a], names.get(b)) for a, b in domain.links.values_list("source", "target")),
        "account": list(domain.sources.filter(kind="file").values_list("batches__added", "batches__duplicates")),
        "days": Selection(domain).daily_counts(),
        "index": Selection(domain, query="copper OR toaster").count(),
        "profiles": domain.profiles.count(),
        "topics": topics,
        "reports": [_is_whole(frozen) for frozen in frozen_reports(domain)],
        "stories": {frozenset(held) for held in stories.values()},
    }
