"""One poll of a search service for one brand."""

import logging
from collections.abc import Iterator
from datetime import datetime, timedelta

from django.utils import timezone

from socialminer.corpus.ingest.pipeline import finish_batch
from socialminer.corpus.models import Batch
from socialminer.jobs.leases import Assignment
from socialminer.mining.query.parser import parse
from socialminer.monitoring.credentials import connect
from socialminer.monitoring.gathering import UnexpectedError, is_interruption
from socialminer.monitoring.models import Event, FetchTask, Poll, Track
from socialminer.monitoring.result_buffer import ResultBuffer
from socialminer.monitoring.tracks import SUCCESSES, conclude, due_tracks, note_results, save_tracks, spans
from socialminer.sources.services.base import Service
from socialminer.sources.services.polling import run_poll
from socialminer.sources.services.types import Outcome, ResultPage, Search, Status

log = logging.getLogger(__name__)

# Days back from the start of monitoring. A search goes on to the next as long as it has found few results.
HORIZONS = (90, 365, 5 * 365, 25 * 365)
FEW_RESULTS = 2000


def poll_service(assignment: Assignment, track_id: int) -> None:
    now = timezone.now()
    track = due_tracks(now).select_related("collector__source__domain__poll_schedule").filter(pk=track_id).first()
    if track is None:
        return
    source = track.collector.source
    service = connect(source.domain.team_id, source.kind, track.collector.address)
    poll = Poll.objects.create(source=source, brand=track.brand, started_at=now)
    try:
        outcome = _read_pages(assignment, service, track, poll)
    except Exception as error:
        if is_interruption(error):
            raise
        log.exception("source=%s poll failed", source.pk)
        outcome = Outcome(Status.FAILED, str(UnexpectedError(error)))
    events = conclude(track, outcome, now, source.domain.poll_schedule.pause_after(now))
    if _can_reach_further(service, track, outcome):
        track.horizon, track.due_at = track.horizon + 1, timezone.now()
    poll.status, poll.message = outcome.status, outcome.message
    with assignment.publishing():
        save_tracks([track])
        poll.save()
        Event.objects.bulk_create(events)
        if poll.batch:
            finish_batch(poll.batch, "" if outcome.status in SUCCESSES else outcome.message)


def _read_pages(assignment: Assignment, service: Service, track: Track, poll: Poll) -> Outcome:
    for step in _steps(service, track, poll.started_at):
        if isinstance(step, Outcome):
            track.covered, track.capped = spans(step.covered), spans(step.capped)
            return step
        if step.hits or step.unreadable or step.withheld:
            _store(assignment, service, track, poll, step)
        # Only now, so that a poll killed halfway reads this page again.
        track.position = step.position
        with assignment.publishing():
            save_tracks([track])
        assignment.report(poll.found)
    raise AssertionError("A poll ends with its outcome.")


def _steps(service: Service, track: Track, now: datetime) -> Iterator[ResultPage | Outcome]:
    domain = track.collector.source.domain
    since = domain.poll_schedule.started_at - timedelta(days=HORIZONS[track.horizon])
    return run_poll(service, Search(parse(track.query), since, now, domain.language), track.position)


def _store(assignment: Assignment, service: Service, track: Track, poll: Poll, page: ResultPage) -> None:
    source = track.collector.source
    if poll.batch is None:
        poll.batch = Batch.objects.create(source=source)
        poll.save()
    buffer = ResultBuffer(source.domain, assignment)
    for hit in page.hits:
        if service.reads_pages:
            details = {"brand": track.brand, "thread": hit.thread, "replies": hit.replies}
            buffer.visit(FetchTask.Kind.CHECK, poll.batch, hit.record, **details)
        elif buffer.keep(poll.batch, buffer.subject.trusting(hit.record, track.brand)) or hit.record.matched_by_source:
            # An extract is replaced by the whole post when its thread is read.
            replies = None if hit.record.matched_by_source else hit.replies
            buffer.watch(source, hit.record, replies, thread=hit.thread)
    buffer.skip(poll.batch, page.unreadable, "The service sent it in a shape that cannot be read.")
    buffer.skip(poll.batch, page.withheld, "Its author asks not to be indexed.")
    buffer.store()
    poll.found += len(page.hits)
    note_results(track, [buffer.dated(hit.record) for hit in page.hits])


def _can_reach_further(service: Service, track: Track, outcome: Outcome) -> bool:
    at_its_end = service.reach is not None and service.reach <= timedelta(days=HORIZONS[track.horizon])
    has_room = track.found < FEW_RESULTS and track.horizon + 1 < len(HORIZONS)
    return outcome.status is Status.COMPLETE and has_room and not at_its_end
