"""The Celery application. Its messages carry no work, only "look at this queue", so losing one loses nothing."""

import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import celery.beat
from celery import Celery
from django.conf import settings
from django.db import close_old_connections

from socialminer.errors import UserError
from socialminer.jobs import requests
from socialminer.jobs.kinds import COMPUTE, FETCH, QUEUES, JobKind, all_kinds
from socialminer.jobs.leases import claimable, stopping
from socialminer.jobs.models import Job
from socialminer.jobs.worker import drain, plan

SWEEP_SECONDS = 3
# Jobs that one process runs at once. The caps keep a long analysis from taking the threads that polls need.
SLOTS = {COMPUTE: 2, FETCH: 8}
MOST_WOKEN = 16
# The base scheduler keeps no file; what is due is in the database.
SCHEDULER = "celery.beat:Scheduler"

app = Celery("socialminer")
app.conf.update(
    broker_url=settings.REDIS_URL or "memory://localhost/",
    broker_transport_options={} if settings.REDIS_URL else {"polling_interval": 0.05},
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
    close_old_connections()
    plan()
    for queue in SLOTS:
        for _ in range(claimable(_kinds_of(queue), Job.objects.all())[:MOST_WOKEN].count()):
            work.apply_async((queue,), queue=queue, expires=SWEEP_SECONDS)


@app.task(name="work")
def work(queue: str) -> None:
    if not _slots[queue].acquire(blocking=False):
        return
    try:
        close_old_connections()
        worked = drain(_kinds_of(queue), Job.objects.all())
    finally:
        _slots[queue].release()
    if worked and not stopping.is_set():
        sweep()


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
def working_in_process() -> Iterator[None]:
    """Run a worker and the scheduler in threads. Beat cannot be a child process: the memory broker is not shared."""
    with _running(_worker(QUEUES)), _running(_scheduler()), waking_workers():
        send_sweep()
        yield


def run_worker(queues: Sequence[str]) -> None:
    with _running(_worker(queues)) as thread:
        _until_stopped(thread)


def run_scheduler() -> None:
    with _running(_scheduler()) as thread:
        _until_stopped(thread)


def _worker(queues: Sequence[str]) -> Any:
    return app.WorkController(
        queues=list(queues),
        pool_cls="threads",
        concurrency=sum(SLOTS[queue] for queue in queues) + 1,
        # The event loop of the Redis transport wants the main thread.
        use_eventloop=False,
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
    )


def _scheduler() -> Any:
    return celery.beat.Service(app, max_interval=1, scheduler_cls=SCHEDULER)


@contextmanager
def _running(service: Any) -> Iterator[threading.Thread]:
    stopping.clear()
    thread = threading.Thread(target=service.start, daemon=True)
    thread.start()
    try:
        yield thread
    finally:
        stopping.set()
        service.stop()


def _until_stopped(thread: threading.Thread) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    while thread.is_alive():
        thread.join(1)
    raise UserError("It has stopped unexpectedly; the log says why.")


def _kinds_of(queue: str) -> list[JobKind]:
    return [kind for kind in all_kinds().values() if kind.queue == queue]
