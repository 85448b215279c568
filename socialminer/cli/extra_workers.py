"""Further processes that share a command's analysis. They take the same job rows as any worker."""

import multiprocessing
import os
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from multiprocessing.connection import Connection
from typing import Any

import django
from django.conf import settings
from django.db import DatabaseError, connection

from socialminer.cli.process_setup import tune_process
from socialminer.jobs.kinds import JobKind

Share = Callable[[int, Collection[JobKind]], None]  # Takes the arguments of `work_off`.


@contextmanager
def extra_workers() -> Iterator[Share]:
    """They load their models at once, and wait to be given a domain."""
    context = multiprocessing.get_context("spawn")  # A forked process would share this one's database connection.
    pipes = [context.Pipe(duplex=False) for _ in range(settings.WORKERS - 1)]
    processes = [context.Process(target=_work, args=(connection.settings_dict, end), daemon=True) for end, _ in pipes]

    def share(domain_id: int, also: Collection[JobKind]) -> None:
        for _, pipe in pipes:
            pipe.send((domain_id, also))

    try:
        for process in processes:
            process.start()
        yield share
    finally:
        for process in processes:
            if process.is_alive():
                process.terminate()
                process.join()


def _work(database: dict[str, Any], orders: Connection) -> None:
    # The command meets the same interruption or outage, and reports it.
    with suppress(KeyboardInterrupt, EOFError, DatabaseError, OSError):
        threading.Thread(target=_end_with_command, daemon=True).start()
        tune_process()
        settings.DATABASES["default"] = database  # It may be a scratch copy of the store.
        django.setup()
        from socialminer.inference.static import encode_words
        from socialminer.jobs.worker import work_off
        from socialminer.mining.sentiment.learning import probabilities

        import_module("socialminer.analysis.topics.fitting")
        probabilities(["Loads the embeddings and the starter."], encode_words)
        work_off(*orders.recv())


def _end_with_command() -> None:
    if command := multiprocessing.parent_process():
        command.join()
        os._exit(1)
