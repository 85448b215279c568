"""Collecting in this process, for a command, beside whatever workers there are."""

import threading
import time

from django.db import connection

from socialminer.corpus.models import Domain
from socialminer.jobs.kinds import all_kinds
from socialminer.jobs.leases import Assignment, claim, free_abandoned, stopping
from socialminer.jobs.models import Job
from socialminer.jobs.requests import retry
from socialminer.jobs.worker import execute
from socialminer.monitoring import work
from socialminer.monitoring.subscriptions import poll_soon

AT_ONCE = 8
_PLAN_EVERY_SECONDS = 0.5


def collect_now(domain: Domain) -> list[Job]:
    """Poll every source, and visit what that leads to. Returns the jobs that failed."""
    poll_soon(domain)
    return collect_due(domain)


def collect_due(domain: Domain) -> list[Job]:
    kinds = [kind for kind in all_kinds().values() if kind in work.FETCHING or kind.exclusive]  # All wait for those.
    jobs = Job.objects.filter(domain_id=domain.pk, kind__in=[kind.name for kind in kinds])
    retry(jobs)
    unfinished = jobs.filter(state__in=Job.UNFINISHED)
    threads: list[threading.Thread] = []
    ended = threading.Event()
    try:
        while True:
            ended.clear()
            was_idle = not unfinished.exists()
            free_abandoned()
            work.plan()
            threads = [thread for thread in threads if thread.is_alive()]
            while len(threads) < AT_ONCE and (assignment := claim(kinds, jobs)):
                threads.append(threading.Thread(target=_execute, args=(assignment, ended), daemon=True))
                threads[-1].start()
            if unfinished.exists():
                ended.wait(_PLAN_EVERY_SECONDS)
            elif was_idle:
                return list(jobs.filter(state=Job.State.FAILED))
    except KeyboardInterrupt:
        stopping.set()
        raise
    finally:
        until = time.monotonic() + 2
        for thread in threads:
            thread.join(max(until - time.monotonic(), 0))


def _execute(assignment: Assignment, ended: threading.Event) -> None:
    try:
        execute(assignment)
    finally:
        connection.close()
        ended.set()
