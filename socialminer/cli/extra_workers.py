"""Further processes that share a command's large analysis. They take the same job rows as any worker."""

import multiprocessing
import os
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress

from socialminer.cli.tuning import tune_process
from socialminer.jobs.kinds import JobKind


@contextmanager
def extra_workers(count: int, domain_id: int, also: Collection[JobKind]) -> Iterator[None]:
    # A forked process would share this one's database connection.
    context = multiprocessing.get_context("spawn")
    processes = [context.Process(target=_work, args=(domain_id, also), daemon=True) for _ in range(count)]
    try:
        for process in processes:
            process.start()
        yield
    finally:
        for process in filter(lambda process: process.is_alive(), processes):
            process.terminate()
            process.join()


def _work(domain_id: int, also: Collection[JobKind]) -> None:
    import django
    from django.db import DatabaseError

    threading.Thread(target=_end_with_command, daemon=True).start()
    # The command meets the same interruption or outage, and reports it.
    with suppress(KeyboardInterrupt, DatabaseError, OSError):
        tune_process()
        django.setup()
        from socialminer.jobs.worker import work_off

        work_off(domain_id, also)


def _end_with_command() -> None:
    if command := multiprocessing.parent_process():
        command.join()
        os._exit(1)
