"""Running Celery's worker and scheduler: each as a process of its own, or both inside the web server's."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from celery import beat, signals
from django.db import connection

from socialminer.jobs.celery import SLOTS, app, outlasting_outages, send_sweep, waking_workers
from socialminer.jobs.heartbeats import HEARTBEAT_SECONDS, SCHEDULER_HEARTBEAT, record_heartbeats
from socialminer.jobs.kinds import QUEUES
from socialminer.jobs.leases import free_abandoned, stopping


@signals.setup_logging.connect
def _keep_our_logging(**_: Any) -> None:
    """Celery leaves logging alone when this signal has a receiver."""


@signals.worker_shutting_down.connect
def _interrupt_jobs(**_: Any) -> None:
    stopping.set()


def run_worker(queues: Sequence[str]) -> None:
    _keep_heartbeat(queues)
    app.Worker(**_worker_options(queues), quiet=True, redirect_stdouts=False).start()


def run_scheduler() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    _keep_heartbeat([SCHEDULER_HEARTBEAT])
    _scheduler().start()


@contextmanager
def working_in_process() -> Iterator[None]:
    """Both run in threads. Beat cannot be a child process, because the memory broker is not shared."""
    stopping.clear()
    worker, scheduler = app.WorkController(**_worker_options(QUEUES)), _scheduler()
    for service, names in ((worker, QUEUES), (scheduler, [SCHEDULER_HEARTBEAT])):
        thread = threading.Thread(target=service.start, daemon=True)
        thread.start()
        _keep_heartbeat(names, thread.is_alive)
    try:
        with waking_workers():
            send_sweep()
            yield
    finally:
        stopping.set()
        scheduler.stop()
        worker.stop()


def _worker_options(queues: Sequence[str]) -> dict[str, Any]:
    return {
        "queues": list(queues),
        "pool_cls": "threads",
        "concurrency": sum(SLOTS[queue] for queue in queues) + 1,  # One is always free for the sweep.
        "without_heartbeat": True,
        "without_mingle": True,
        "without_gossip": True,
    }


def _scheduler() -> Any:
    # The base scheduler keeps no file; what is due is in the database.
    return beat.Service(app, max_interval=1, scheduler_cls="celery.beat:Scheduler")


def _keep_heartbeat(names: Sequence[str], is_alive: Callable[[], bool] = lambda: True) -> None:
    def keep() -> None:
        while is_alive() and not stopping.is_set():
            with outlasting_outages():
                record_heartbeats(names)
                free_abandoned()  # Sweeps may never reach this process, and only it knows what it has dropped.
            stopping.wait(HEARTBEAT_SECONDS)
        connection.close()

    threading.Thread(target=keep, daemon=True).start()
