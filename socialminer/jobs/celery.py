"""The Celery application. Its messages carry no work, only "look at this queue", so losing one loses nothing."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from celery import Celery
from django.conf import settings
from django.db import close_old_connections
from django.db.models import Q, QuerySet
from django.utils import timezone
from kombu.exceptions import OperationalError as BrokerError

from socialminer.jobs import requests
from socialminer.jobs.kinds import COMPUTE, FETCH, JobKind, all_kinds
from socialminer.jobs.leases import claimable, holds_any, stopping
from socialminer.jobs.models import Job
from socialminer.jobs.outages import outage_of
from socialminer.jobs.worker import drain, plan

log = logging.getLogger(__name__)

SWEEP_SECONDS = 3
# Jobs that one process runs at once. The caps keep a long analysis from taking the threads that polls need.
SLOTS = {COMPUTE: 2, FETCH: 8}
MOST_WOKEN = 16

app = Celery("socialminer")
app.conf.update(
    broker_url=settings.REDIS_URL or "memory://localhost/",
    broker_transport_options={"socket_connect_timeout": 3} if settings.REDIS_URL else {"polling_interval": 0.05},
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    task_ignore_result=True,
    task_default_queue=FETCH,
    task_queues={COMPUTE: {}, FETCH: {}},
    worker_hijack_root_logger=False,
    worker_enable_remote_control=False,
    beat_schedule={"sweep": {"task": "sweep", "schedule": SWEEP_SECONDS, "options": {"expires": SWEEP_SECONDS}}},
)

_slots = {queue: threading.Semaphore(count) for queue, count in SLOTS.items()}


@app.task(name="sweep")
def sweep() -> None:
    with outlasting_outages():
        plan()
        for queue in SLOTS:
            for _ in range(claimable(_kinds_of(queue), Job.objects.all())[:MOST_WOKEN].count()):
                work.apply_async((queue,), queue=queue, expires=SWEEP_SECONDS)


@app.task(name="work")
def work(queue: str) -> None:
    if not _slots[queue].acquire(blocking=False):
        return
    with outlasting_outages():
        try:
            worked = drain(_kinds_of(queue), _offered(queue))
        finally:
            _slots[queue].release()
        if worked and not stopping.is_set():
            sweep()


def _offered(queue: str) -> QuerySet[Job]:
    """A process's threads share one core, so one that is computing leaves a new job to idle workers for a moment."""
    kinds = _kinds_of(queue)
    if queue != COMPUTE or not settings.REDIS_URL or not holds_any(kinds):
        return Job.objects.all()
    passed_over = Q(requested_at__lt=timezone.now() - timedelta(seconds=2 * SWEEP_SECONDS))
    return Job.objects.filter(passed_over | Q(kind__in=[kind.name for kind in kinds if kind.urgent]))


def send_sweep() -> None:
    sweep.apply_async(expires=SWEEP_SECONDS, retry=False)


@contextmanager
def waking_workers() -> Iterator[None]:
    """Let this process's requests wake the workers at once, and not at the next sweep."""
    requests.wakers.append(send_sweep)
    try:
        yield
    finally:
        requests.wakers.remove(send_sweep)


@contextmanager
def outlasting_outages() -> Iterator[None]:
    """The rows keep the work, so the next sweep takes it up once the database, disk or broker is back."""
    try:
        close_old_connections()
        yield
    except Exception as error:
        if not (outage := outage_of(error) or (isinstance(error, BrokerError) and "Redis cannot be reached.")):
            raise
        log.warning('outage="%s"', outage)


def _kinds_of(queue: str) -> list[JobKind]:
    return [kind for kind in all_kinds().values() if kind.queue == queue]
