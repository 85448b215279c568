"""Progress in the terminal, read from the same job rows as the page's bar."""

import sys
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.db import connection

from socialminer.cli.output import printable
from socialminer.jobs.kinds import COMPUTE
from socialminer.jobs.progress import progress_of


def note(message: str) -> None:
    print(printable(message), file=sys.stderr)


@contextmanager
def progress_bar(domain_id: int, queues: Collection[str] = (COMPUTE,)) -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    from tqdm import tqdm

    ended = threading.Event()

    def follow() -> None:
        with tqdm(total=100, leave=False, bar_format="{desc:34} {percentage:3.0f}% |{bar}| {elapsed}") as bar:
            while not ended.wait(0.2):
                if (progress := progress_of(domain_id, queues)).busy:
                    bar.n = progress.percent
                    bar.set_description_str(progress.label)
        connection.close()

    thread = threading.Thread(target=follow, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()
