"""Timing a whole process, with those that it starts."""

import re
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import psutil

SAMPLE_SECONDS = 0.1


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float  # The most that the processes held at one moment, together. A database server is not counted.
    output: str
    log: str

    def figures(self) -> dict[str, float]:
        return {"seconds": round(self.seconds, 2), "megabytes": round(self.megabytes)}

    def job_seconds(self) -> Counter[str]:
        """By kind, from the lines that SOCIALMINER_LOG_LEVEL=info adds."""
        seconds: Counter[str] = Counter()
        for kind, taken in re.findall(r"kind=(\S+) .*seconds=([\d.]+)", self.log):
            seconds[kind] += float(taken)
        return seconds


def timed(command: Sequence[object], environment: Mapping[str, str] | None = None) -> Timing:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as log:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(list(map(str, command)), stdout=output, stderr=log, env=environment)
        while True:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))
            with suppress(psutil.TimeoutExpired):
                status = process.wait(SAMPLE_SECONDS)
                break
        seconds = time.perf_counter() - started
        output.seek(0)
        log.seek(0)
        if status:
            raise subprocess.SubprocessError(f"{command} failed:\n{log.read()[-2000:]}")
        return Timing(seconds, peak / 2**20, output.read(), log.read())
