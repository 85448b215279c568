"""Topic quality and whole-process time, through the command line, beside the paper's recipe and BERTopic.

    python -m benchmarks.quality DATA_FOLDER [--bertopic PYTHON] [--sentence-model NAME]

The folder holds topics_*.csv files with the columns id, title, published, window and label. The last two are the
answers, and no method sees them. PYTHON is an interpreter that has BERTopic installed.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from benchmarks.quality_scores import Group, Scores, mean_scores, score

PEER = str(Path(__file__).with_name("quality_bertopic.py"))


class Result(NamedTuple):
    scores: Scores
    seconds: float
    cpu_seconds: float


def measure(command: list[str], path: Path) -> Result:
    with path.open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    with tempfile.TemporaryDirectory() as folder:
        blind = Path(folder) / "articles.csv"
        with blind.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(
                [("id", "title", "published"), *((row["id"], row["title"], row["published"]) for row in rows)]
            )
        started, cpu_before = time.perf_counter(), _children_cpu()
        output = subprocess.run([*command, str(blind)], stdout=subprocess.PIPE, check=True).stdout
        seconds, cpu_seconds = time.perf_counter() - started, _children_cpu() - cpu_before
    return Result(_score_report(json.loads(output), rows), seconds, cpu_seconds)


def _children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _score_report(report: dict, rows: list[dict[str, str]]) -> Scores:
    runs = {run["start"]: run["topics"] for run in report["runs"]}
    windows = defaultdict(list)
    for row in rows:
        windows[row["window"]].append(row)
    scores = []
    for inside in windows.values():
        topics = runs[min(row["published"] for row in inside)[:10]]
        groups = [Group(topic["articles"], topic["reading_list"]) for topic in topics]
        scores.append(score({row["id"]: row["label"] for row in inside}, groups))
    return mean_scores(scores)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--bertopic", metavar="PYTHON")
    parser.add_argument("--sentence-model", metavar="NAME")
    args = parser.parse_args()

    report = [sys.executable, "-m", "socialminer", "report", "--format", "json"]
    commands = {"default": report, "classic": [*report, "--method", "classic"]}
    if args.sentence_model:
        commands["sentence model"] = [*report, "--sentence-model", args.sentence_model]
    if args.bertopic:
        commands["BERTopic"] = [args.bertopic, PEER, "report"]

    print("| Set | Method | F1 | Detected | P@10 | B-cubed | Seconds | × default | × default, CPU |")
    print("|---|---|---|---|---|---|---|---|---|")
    for path in sorted(args.data.glob("topics_*.csv")):
        default = None
        for method, command in commands.items():
            result = measure(command, path)
            default = default or result
            ratios = result.seconds / default.seconds, result.cpu_seconds / (default.cpu_seconds or float("nan"))
            cells = [*(f"{n:.3f}" for n in result.scores), *(f"{n:.1f}" for n in (result.seconds, *ratios))]
            print(f"| {path.stem} | {method} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
