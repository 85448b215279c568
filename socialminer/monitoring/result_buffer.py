"""Storing what was collected about a domain's brands, and noting the pages and threads that it leads to."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone

from socialminer.corpus.brands import collection_queries
from socialminer.corpus.db import chunks, id_list
from socialminer.corpus.ingest import keys
from socialminer.corpus.ingest.authors_and_outlets import outlet_key
from socialminer.corpus.ingest.pipeline import ingest_together
from socialminer.corpus.ingest.sightings import SightingData, as_moment
from socialminer.corpus.models import ArticleKey, Batch, Domain, Source
from socialminer.jobs.leases import Assignment
from socialminer.mining.query.broad import branches
from socialminer.mining.query.matcher import Candidate, is_excluded, matches
from socialminer.mining.query.parser import parse
from socialminer.mining.query.tree import Query
from socialminer.monitoring.gathering import UnexpectedError, store_apart
from socialminer.monitoring.models import LINKS, FetchTask
from socialminer.sources.blogs.documents import resolve
from socialminer.sources.blogs.validation import judge_address
from socialminer.sources.outlets import outlet_of
from socialminer.sources.records import Record, Row, Skipped
from socialminer.sources.urls import canonical_url, split_url

MOST_STEPS = 4  # From a search result or a feed's entry to a linked article.
LINKS_PER_ARTICLE = 20
LINKS_PER_DAY = 5000
YOUNG = timedelta(days=7)
_SHORTEST_REVISIT = timedelta(hours=2)
_NO_ARTICLES = re.compile(r"(?:^|\.)(?:wikipedia\.org|github\.com|gitlab\.com|amazon\.[a-z.]+|archive\.(?:org|ph|is))$")
_CLOCK_SLACK = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Subject:
    queries: dict[str, Query]  # By brand. Without the own brand's, everything is a mention.

    @classmethod
    def of(cls, domain: Domain) -> "Subject":
        return cls({brand: parse(text) for brand, _, text in collection_queries(domain)})

    def wants(self, record: Record) -> bool:
        if record.rejected or "" not in self.queries:
            return not record.rejected
        candidate = self._candidate(record)
        if record.matched_by_source and not is_excluded(self.queries[""], candidate):
            return True
        return any(matches(query, candidate) for query in self.queries.values())

    def trusting(self, record: Record, brand: str) -> Record:
        """Take a service's word for a match only if it searched for the own brand, and the unseen text could settle it.

        No text makes up for a wrong `site:` or `title:`. Exclusions are left to the corpus, so that they can be undone.
        """
        query = self.queries.get("")
        if not (record.matched_by_source and query):
            return record
        texts = (f"{record.text}\n{' '.join(words)}" for words in branches(query))
        candidates = (self._candidate(replace(record, text=text)) for text in texts)
        could_match = any(matches(query, one) or is_excluded(query, one) for one in candidates)
        return replace(record, matched_by_source=could_match and not brand)

    def _candidate(self, record: Record) -> Candidate:
        language = record.language
        if not language and any("lang" in query.text.lower() for query in self.queries.values()):
            from socialminer.mining.text.language import detect_languages

            language = detect_languages([f"{record.title} {record.text[:300]}"])[0]
        outlet = outlet_of(record.url, record.site, record.outlet_url)
        return Candidate(record.title, record.text, outlet.host if outlet else "", record.author, language)


class ResultBuffer:
    """Collects in memory; `store` writes. Everything here is safe to repeat."""

    def __init__(self, domain: Domain, assignment: Assignment):
        self.domain = domain
        self.subject = Subject.of(domain)
        self.now = timezone.now()
        self._assignment = assignment
        self._links = Source.objects.filter(domain=domain, kind=LINKS, collector__enabled=True).first()
        self._rows: list[tuple[Batch, Row]] = []
        self._tasks: dict[tuple[int, str, int], FetchTask] = {}
        self._outdated: dict[int, list[int]] = defaultdict(list)  # By source, the keys of pages to read anew.

    def dated(self, record: Record) -> datetime:
        return min(as_moment(record.published), self.now) if record.published else self.now

    def keep(self, batch: Batch, record: Record, *, steps: int = 0, blogroll: str = "") -> bool:
        """Store the record. Returns whether it is about the subject, in which case its links are followed."""
        if record.published and as_moment(record.published) > self.now + _CLOCK_SLACK:
            record = replace(record, published=None)
        self._rows.append((batch, record))
        if not self.subject.wants(record):
            return False
        self.follow(record.links, self.dated(record), steps)
        if record.channel == "blog" and record.url and not record.thread:
            self._note_blog(record, blogroll)
        return True

    def skip(self, batch: Batch, count: int, reason: str) -> None:
        self._rows += [(batch, Skipped(0, reason))] * count

    def visit(self, kind: FetchTask.Kind, batch: Batch, record: Record, **details: Any) -> None:
        """Have a result checked, or an entry's page read."""
        # A feed that lists other sites' articles tells of a correction by a new headline.
        key = _page_key(record, record.title if details.get("vouched") else details.get("brand", ""))
        details |= {"record": SightingData.of(record, batch.source_id, True).stored, "engagement": record.engagement}
        host, dated = split_url(record.url)[0], self.dated(record)
        self._add(
            FetchTask(source=batch.source, batch=batch, kind=kind, key=key, host=host, dated=dated, details=details)
        )

    def forget_reading(self, source: Source, record: Record) -> None:
        """The entry has changed, so a visit to its page, whether made or waiting, is out of date."""
        self._outdated[source.pk].append(_page_key(record, ""))

    def watch(self, source: Source, opener: Record, replies: int | None, *, thread: str = "", feed: str = "") -> None:
        """Read an article's replies, from a service's `thread` or a comment `feed`, and again while it is young."""
        dated = self.dated(opener)
        due_at = self.now if replies != 0 else next_visit(dated, self.now)
        if due_at and (thread or (feed and opener.url)):
            task = FetchTask(source=source, kind=FetchTask.Kind.THREAD, key=keys.hashed(thread or feed), dated=dated)
            task.host, task.due_at = split_url(feed)[0] or f"source {source.pk}", due_at
            task.details = {"thread": thread, "feed": feed, "opener": opener.url, "channel": opener.channel}
            task.details["replies"] = replies or 0
            self._add(task)

    def follow(self, urls: tuple[str, ...], dated: datetime, steps: int) -> None:
        if not (urls and self._links and "" in self.subject.queries and steps < MOST_STEPS):
            return
        for url in [url for url in urls if _may_be_an_article(url)][:LINKS_PER_ARTICLE]:
            key, details = keys.url_key(url) or 0, {"url": url, "steps": steps + 1}
            task = FetchTask(source=self._links, kind=FetchTask.Kind.LINK, key=key, host=split_url(url)[0], dated=dated)
            task.details = details
            self._add(task)

    def store(self) -> None:
        store_apart(self._ingest, self._rows, lambda error: Skipped(0, str(UnexpectedError(error))))
        if self._tasks or self._outdated:
            tasks = self._within_bounds(list(self._tasks.values()))
            with self._assignment.publishing():
                for source, outdated in self._outdated.items():
                    FetchTask.objects.filter(
                        source=source, kind=FetchTask.Kind.READ, key__in=id_list(outdated)
                    ).delete()
                self._reopen_grown_threads([task for task in tasks if task.details.get("replies")])
                FetchTask.objects.bulk_create(tasks, ignore_conflicts=True)
        self._rows.clear()
        self._tasks.clear()
        self._outdated.clear()

    def _ingest(self, rows: list[tuple[Batch, Row]]) -> None:
        ingest_together(((batch, [row]) for batch, row in rows), self._assignment.publishing)

    def _add(self, task: FetchTask) -> None:
        self._tasks.setdefault((task.source_id, task.kind, task.key), task)

    def _note_blog(self, record: Record, named_by_feed: str) -> None:
        outlet = outlet_of(record.url, record.site, record.outlet_url)
        if not (self._links and outlet and outlet.channel in ("", "blog")):
            return
        kind, key = FetchTask.Kind.BLOGROLL, keys.hashed(outlet.key)
        if (self._links.pk, kind, key) not in self._tasks:
            home = record.outlet_url or (resolve(record.url, "/") if outlet.key == outlet.host else outlet.url)
            details = {"outlet": outlet_key(outlet), "home": home, "feed": named_by_feed}
            self._add(
                FetchTask(source=self._links, kind=kind, key=key, host=outlet.host, dated=self.now, details=details)
            )

    def _within_bounds(self, tasks: list[FetchTask]) -> list[FetchTask]:
        links = {task.key: task for task in tasks if task.kind == FetchTask.Kind.LINK}
        if not links:
            return tasks
        earlier = FetchTask.objects.filter(source=self._links, kind=FetchTask.Kind.LINK)
        for chunk in chunks(list(links)):
            for known in (earlier, ArticleKey.objects.filter(domain=self.domain)):
                for key in known.filter(key__in=chunk).values_list("key", flat=True):
                    links.pop(key, None)
        left = LINKS_PER_DAY - earlier.filter(created_at__gt=self.now - timedelta(days=1)).count()
        return [task for task in tasks if task.kind != FetchTask.Kind.LINK] + list(links.values())[: max(left, 0)]

    def _reopen_grown_threads(self, threads: list[FetchTask]) -> None:
        fresh = {(task.source_id, task.key): task for task in threads}
        sources, wanted = {task.source_id for task in threads}, {task.key for task in threads}
        for stored in FetchTask.objects.filter(source__in=sources, kind=FetchTask.Kind.THREAD, key__in=wanted):
            task = fresh.get((stored.source_id, stored.key))
            if task and task.details["replies"] > stored.details["replies"]:
                stored.details["replies"], stored.due_at = task.details["replies"], self.now
                stored.save(update_fields=["details", "due_at"])


def next_visit(opened: datetime, now: datetime) -> datetime | None:
    """Replies thin out, so each wait is twice the thread's age: four or five visits in its first week."""
    age = now - opened
    return now + min(max(2 * age, _SHORTEST_REVISIT), YOUNG - age + _SHORTEST_REVISIT) if age < YOUNG else None


def _page_key(record: Record, occasion: str) -> int:
    return keys.hashed(record.entry_id or canonical_url(record.url), occasion)


def _may_be_an_article(url: str) -> bool:
    """Links to social networks, forums and review sites stay links: they have their own sources, or forbid it."""
    outlet = outlet_of(url)
    if not outlet or outlet.channel not in ("", "blog") or _NO_ARTICLES.search(outlet.host):
        return False
    return not judge_address(url)
