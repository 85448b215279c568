"""The analysis of one history by one worker and by two: a command's own processes, and Celery's."""

import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks.scale.features import DOMAIN, QUERY, Bench, imported
from benchmarks.scale.stores import PROGRAM, Store, new_store

DAYS, PER_DAY = 365, 300
_IMPORT_ALONE = """
from pathlib import Path
from socialminer.accounts.teams import first_team
from socialminer.cli.steps import import_files
from socialminer.corpus.domains import create_domain
from socialminer.sources.files.options import ReadOptions
import_files(create_domain(first_team(), {domain!r}, query={query!r}), [Path({path!r})], ReadOptions())
"""
_IS_DONE = """
SELECT bool_and(state = 'done') AND bool_or(kind = 'stories.link') FROM jobs_job
WHERE kind ~ '^(analysis|stories|opinion|conversations)[.]'
"""
_PATIENCE = 1800


def by_command(bench: Bench, server_url: str) -> list[float]:
    path, seconds = bench.history(DAYS, PER_DAY), []
    for workers in ("1", "2"):
        with new_store(bench.scratch, server_url) as store:
            store.run("check")
            seconds.append(imported(store, path, SOCIALMINER_WORKERS=workers)["analysis"])
    return seconds


def by_celery(bench: Bench, server_url: str, redis_url: str) -> list[float]:
    """From starting the processes until every job is done. Unlike a command, a server also studies conversations."""
    path, seconds = bench.history(DAYS, PER_DAY), []
    for workers in (1, 2):
        with new_store(bench.scratch, server_url) as store:
            seconds.append(_served(store, path, workers, redis_url))
    return seconds


def _served(store: Store, path: Path, workers: int, redis_url: str) -> float:
    store.run("shell", "-c", _IMPORT_ALONE.format(domain=DOMAIN, query=QUERY, path=str(path)))
    environment, started = store.environment(REDIS_URL=redis_url), time.perf_counter()
    with ExitStack() as stack:
        for role in ("beat", *["worker"] * workers):
            process = subprocess.Popen([*PROGRAM, role], env=environment, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.terminate)
        while not store.value(_IS_DONE):
            assert time.perf_counter() - started < _PATIENCE, "The workers did not finish."
            time.sleep(0.5)
        return round(time.perf_counter() - started, 2)
