"""Every feature on a history of one size: importing, adding a day, the commands, then the pages and the API."""

import json
import sys
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from benchmarks.scale import corpus
from benchmarks.scale.commands import BACKUP, commands
from benchmarks.scale.stores import Store, new_store
from benchmarks.scale.timing import timed

DOMAIN, QUERY = "Scale", "google"
PER_DAY = 1000
ADDED_DAYS = 3  # One after the other, because only every second day starts a window.


@dataclass(frozen=True)
class Bench:
    material: corpus.Material
    scratch: Path
    today: date
    seed: int

    @property
    def last_day(self) -> date:
        """Of the first import. The added days then end yesterday, as the morning page expects."""
        return self.today - timedelta(ADDED_DAYS + 1)

    def history(self, days: int, per_day: int = PER_DAY) -> Path:
        return corpus.write(self.scratch / "history.csv", self.material, self.last_day, days, per_day)


def imported(store: Store, path: Path, **environment: str) -> dict[str, Any]:
    """`analysis` is the time after the rows were stored. `jobs` is summed over the processes."""
    timing = store.run("import", path, "--domain", DOMAIN, "--query", QUERY, **environment)
    jobs = {kind: round(seconds, 2) for kind, seconds in timing.job_seconds().items()}
    return timing.figures() | {"analysis": round(timing.seconds - jobs["corpus.import"], 2), "jobs": jobs}


def at_size(bench: Bench, size: int, server_url: str) -> dict[str, Any]:
    days = size // PER_DAY
    with new_store(bench.scratch, server_url) as store:
        store.run("check")  # Makes the tables.
        found: dict[str, Any] = {"import": imported(store, bench.history(days)), "stored": store.megabytes()}
        later = (bench.last_day + timedelta(number + 1) for number in range(ADDED_DAYS))
        files = (corpus.write(bench.scratch / f"{day}.csv", bench.material, day, 1, PER_DAY) for day in later)
        found["days"] = [imported(store, path) for path in files]
        table = commands(DOMAIN, bench.last_day - timedelta(days - 1), bench.last_day, bench.scratch, bench.seed)
        found["commands"] = {label: store.run(*arguments).figures() for label, arguments in table.items()}
        requests = [sys.executable, "-m", "benchmarks.scale.requests", DOMAIN, "--seed", bench.seed]
        timing = timed(requests, store.environment())
        found |= {"requests": json.loads(timing.output), "web": timing.figures()}
    with new_store(bench.scratch, server_url) as store:
        found["commands"]["restore"] = store.run("restore", bench.scratch / BACKUP).figures()
    return found


def in_same_days(bench: Bench, size: int, days: int, server_url: str) -> dict[str, Any]:
    with new_store(bench.scratch, server_url) as store:
        store.run("check")
        return imported(store, bench.history(days, size // days))
