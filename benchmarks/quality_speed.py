"""The time that one window takes in a warm process, and how time and memory grow with the window.

    python -m benchmarks.quality_speed DATA_FOLDER [--bertopic PYTHON]

Reads topics_mixed.csv and tech_2014.csv.gz. The first window only warms up, and no title is timed twice.
"""

import argparse
import csv
import gzip
import json
import resource
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from multiprocessing import get_context
from pathlib import Path
from statistics import median

from benchmarks.quality import PEER
from socialminer.cli.process_setup import tune_process
from socialminer.mining.topics.detect import METHODS, find_topics
from socialminer.mining.topics.types import Document, TopicSettings

SIZES = (6_250, 12_500, 25_000, 50_000)


def timed(titles: list[str], method: str = "seeded") -> tuple[float, float]:
    started, cpu_before = time.perf_counter(), time.process_time()
    find_topics([Document(title) for title in titles], TopicSettings(method))
    return time.perf_counter() - started, time.process_time() - cpu_before


def _new_process(**options: int) -> ProcessPoolExecutor:
    """Set up as the program's own are. In this process, that would bind the peer too."""
    return ProcessPoolExecutor(1, get_context("spawn"), tune_process, **options)


def warm_seconds(path: Path, bertopic: str | None) -> dict[str, float]:
    """By method, the median time of a window."""
    by_window = defaultdict(list)
    with path.open(newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            by_window[row["window"]].append(row["title"])
    windows = list(by_window.values())
    timings = {}
    for method in METHODS:
        with _new_process() as process:
            timings[method] = [seconds for seconds, _ in process.map(timed, windows, repeat(method))]
    if bertopic:
        answer = subprocess.check_output([bertopic, PEER, "warm"], input=json.dumps(windows).encode())
        timings["BERTopic"] = json.loads(answer)
    return {name: median(times[1:]) for name, times in timings.items()}


def large_window(titles: list[str]) -> tuple[float, float]:
    """CPU seconds, and the process's peak memory in MB."""
    cpu = timed(titles)[1]
    return cpu, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def large_windows(path: Path) -> None:
    with gzip.open(path, "rt", newline="", encoding="utf-8") as file:
        titles = [title for _, title in sorted((row["published"], row["title"]) for row in csv.DictReader(file))]
    print("One large window, each in a new process")
    with _new_process(max_tasks_per_child=1) as pool:
        for size, (cpu, memory) in zip(SIZES, pool.map(large_window, (titles[:n] for n in SIZES)), strict=True):
            print(f"  {size:6,} titles  {cpu:5.1f} CPU s  {cpu / size * 1e6:4.0f} µs a title  {memory:5.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--bertopic", metavar="PYTHON")
    args = parser.parse_args()
    large_windows(args.data / "tech_2014.csv.gz")
    seconds = warm_seconds(args.data / "topics_mixed.csv", args.bertopic)
    print("One window of topics_mixed.csv, warm")
    for name, taken in seconds.items():
        print(f"  {name:9} {taken:6.3f} s  {taken / seconds['seeded']:5.1f}×")


if __name__ == "__main__":
    main()
