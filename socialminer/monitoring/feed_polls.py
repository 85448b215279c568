"""Polling a domain's feeds, many at once.

An entry that has only a summary, or no date, gets a task to read its page, which `visitors.ReadVisitor` carries out.
"""

from copy import copy
from dataclasses import replace
from datetime import datetime, timedelta

from django.utils import timezone

from socialminer.corpus.db import update_rows
from socialminer.corpus.models import Batch, Domain, Source
from socialminer.errors import UserError
from socialminer.jobs.leases import Assignment
from socialminer.monitoring.gathering import UnexpectedError, gather, store_apart
from socialminer.monitoring.models import FEED, Collector, Event, FetchTask, Poll, Track
from socialminer.monitoring.pacing import shared_client
from socialminer.monitoring.result_buffer import ResultBuffer
from socialminer.monitoring.subscriptions import address_key
from socialminer.monitoring.tracks import conclude, due_tracks, note_results, save_tracks, spans
from socialminer.monitoring.work import FEEDS_PER_JOB
from socialminer.sources.blogs.refresh import Refresh, refresh_feed
from socialminer.sources.http.errors import FetchError, Problem
from socialminer.sources.outlets import outlet_of
from socialminer.sources.services.types import Outcome, Status, TimeRange
from socialminer.sources.urls import split_url

THREADS = 125
BACK_FILL = timedelta(days=90)
_OVERFLOWED = "More was published between two polls than the feed holds, so some entries may be missing."

Fetched = list[tuple[Track, Refresh | UserError]]


def poll_feeds(assignment: Assignment, first_id: int) -> None:
    now, client = timezone.now(), shared_client()
    domain = Domain.objects.select_related("poll_schedule", "query").get(pk=assignment.domain_id)
    due = due_tracks(now).filter(collector__source__domain=domain, collector__source__kind=FEED)
    block = due.filter(pk__gte=first_id, pk__lt=first_id + FEEDS_PER_JOB)
    tracks = list(block.select_related("collector__source").order_by("due_at", "pk"))
    for track in tracks:
        track.collector.source.domain = domain

    def fetch(track: Track) -> Refresh:
        return refresh_feed(client, track.collector.address, track.position, now - BACK_FILL)

    done = 0
    for fetched in gather(tracks, lambda track: track.collector.host, fetch, THREADS):
        store_apart(lambda some: _store(assignment, domain, now, some), fetched, UnexpectedError)
        done += len(fetched)
        assignment.report(done, len(tracks))


def _store(assignment: Assignment, domain: Domain, now: datetime, fetched: Fetched) -> None:
    buffer = ResultBuffer(domain, assignment)
    twins = _twins(domain, fetched)
    # Copies, because a failed attempt must move no position.
    fetched = [(copy(track), result) for track, result in fetched if track.collector_id not in twins]
    fruitful = [(track, found) for track, found in fetched if isinstance(found, Refresh) and found.entries]
    batches = {track: Batch(source=track.collector.source, finished_at=now) for track, _ in fruitful}
    Batch.objects.bulk_create(batches.values())
    for track, found in fruitful:
        _gather_entries(buffer, batches[track], track.collector, found)
    buffer.store()

    polls, events = [], []
    for track, result in fetched:
        outcome = _advance(buffer, track, result, now) if isinstance(result, Refresh) else _failure(result)
        events += conclude(track, outcome, now, domain.poll_schedule.pause_after(now))
        if isinstance(result, FetchError) and result.problem is Problem.GONE:
            track.due_at = None
        poll = Poll(source_id=track.collector_id, batch=batches.get(track), started_at=now, status=outcome.status)
        poll.message, poll.found = outcome.message, len(result.entries) if isinstance(result, Refresh) else 0
        polls.append(poll)
    with assignment.publishing():
        Source.objects.filter(pk__in=twins).delete()
        save_tracks([track for track, _ in fetched])
        Poll.objects.bulk_create(polls)
        Event.objects.bulk_create(events)
        _describe_sources(domain, [(track.collector, found) for track, found in fetched if isinstance(found, Refresh)])


def _twins(domain: Domain, fetched: Fetched) -> set[int]:
    """The new sources whose address has led to a feed that the domain has already."""
    led_to = {
        track.collector_id: address_key(found.url)
        for track, found in fetched
        if isinstance(found, Refresh) and address_key(found.url) != track.collector.address_key
    }
    held = Collector.objects.filter(source__domain=domain, address_key__in=led_to.values())
    taken, twins = set(held.values_list("address_key", flat=True)), set()
    for pk in Source.objects.filter(pk__in=led_to, batches=None).order_by("pk").values_list("pk", flat=True):
        if led_to[pk] in taken:
            twins.add(pk)
        taken.add(led_to[pk])
    return twins


def _gather_entries(buffer: ResultBuffer, batch: Batch, collector: Collector, found: Refresh) -> None:
    assert found.feed
    for entry in found.entries:
        outlet = outlet_of(entry.record.url)
        channel = (outlet.channel if outlet else "") or ("" if found.feed.is_alert else collector.channel)
        record = replace(entry.record, channel=channel)
        if record.url and not entry.own:
            buffer.visit(FetchTask.Kind.CHECK, batch, record, brand="", vouched=not found.feed.is_alert)
            continue
        if buffer.keep(batch, record, blogroll=found.feed.blogroll) and entry.page:
            buffer.watch(collector.source, record, entry.comment_count, feed=entry.comments)
        if entry in found.reworded:
            buffer.forget_reading(collector.source, record)
        if entry.page and not (entry.full and record.published):  # A summary may leave out the very mention.
            buffer.visit(FetchTask.Kind.READ, batch, record, comments=entry.comments, replies=entry.comment_count)
    buffer.skip(batch, found.feed.unreadable, "The entry has neither a title nor a text.")


def _advance(buffer: ResultBuffer, track: Track, found: Refresh, now: datetime) -> Outcome:
    before, resumed = track.succeeded_at, min(found.oldest or now, now)
    last_full, track.position = track.position.get("last_full"), found.position
    if before and found.feed and not found.feed.entries:
        track.position = {"last_full": before.isoformat()} | found.position
    elif (
        before and last_full and resumed <= before
    ):  # It had entries while it showed none, so those polls read nothing.
        before = datetime.fromisoformat(last_full)
    note_results(track, [buffer.dated(entry.record) for entry in found.entries])
    if before is None:
        track.covered = spans([TimeRange(resumed, now)])
    elif found.overlaps or resumed <= before:
        track.covered = [*track.covered[:-1], [track.covered[-1][0], int(now.timestamp())]]
    else:
        track.capped = track.capped + spans([TimeRange(before, resumed)])
        track.covered = track.covered + spans([TimeRange(resumed, now)])
        return Outcome(Status.CAPPED, _OVERFLOWED)
    return Outcome(Status.COMPLETE, retry_after=found.fresh_for)


def _failure(error: UserError) -> Outcome:
    if not isinstance(error, FetchError):
        return Outcome(Status.FAILED, str(error))
    if error.problem is Problem.THROTTLED:
        return Outcome(Status.THROTTLED, str(error), error.retry_after)
    return Outcome(Status.NEEDS_CREDENTIALS if error.status == 401 else Status.FAILED, str(error), error.retry_after)


def _describe_sources(domain: Domain, refreshed: list[tuple[Collector, Refresh]]) -> None:
    """Take the feeds' own titles and their new addresses."""
    names = []
    for collector, found in refreshed:
        if found.feed and found.feed.title and found.feed.title[:200] != collector.source.name:
            names.append((found.feed.title[:200], collector.pk))
        if found.url != collector.address or (found.feed and found.feed.is_alert and not collector.is_alert):
            _move(domain, collector, found)
    update_rows(Source, ["name"], names)


def _move(domain: Domain, collector: Collector, found: Refresh) -> None:
    key, this = address_key(found.url), Collector.objects.filter(pk=collector.pk)
    is_alert = found.feed.is_alert if found.feed else collector.is_alert
    this.update(address=found.url, address_key=key, host=split_url(found.url)[0], is_alert=is_alert)
    twins = Collector.objects.filter(source__domain=domain, address_key=key, enabled=True).exclude(pk=collector.pk)
    if twins.exists():
        this.update(enabled=False)
        collector.tracks.update(message="It leads to a feed that this domain already has.")
