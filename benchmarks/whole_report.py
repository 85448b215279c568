"""`socialminer report FILE` as a whole process: reading, storing, indexing, topics, stories, sentiment and the JSON.

    python -m benchmarks.whole_report DATA_FOLDER [--bertopic PYTHON]

The baseline is a script that fits one scikit-learn NMF of 100 topics to the file's titles, and does nothing else.
With --bertopic, `topics_keyword.csv` is timed against BERTopic on the same 36 windows.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

BASELINE = """
import csv, gzip, sys
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfVectorizer

opener = gzip.open if sys.argv[1].endswith(".gz") else open
titles = [row["title"] for row in csv.DictReader(opener(sys.argv[1], "rt", encoding="utf-8"))]
NMF(100, random_state=0).fit(TfidfVectorizer(stop_words="english", min_df=2).fit_transform(titles))
"""
OURS = [sys.executable, "-m", "socialminer", "report"]


def measure(command: list[object]) -> tuple[float, float]:
    """Elapsed seconds, and peak megabytes."""
    started = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def compare(path: Path, name: str, peer: list[object]) -> None:
    (ours, memory), (theirs, their_memory) = measure([*OURS, path]), measure([*peer, path])
    print(
        f"{path.name}: {ours:.1f} s, {memory:.0f} MB; {name} {theirs:.1f} s, {their_memory:.0f} MB; "
        f"{theirs / ours:.1f}× as fast",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--bertopic", metavar="PYTHON", help="an interpreter that has BERTopic")
    args = parser.parse_args()
    for name in ("android_2014.csv", "tech_2014.csv.gz"):
        compare(args.data / name, "one NMF", [sys.executable, "-c", BASELINE])
    if args.bertopic:
        script = Path(__file__).with_name("quality_bertopic.py")
        compare(args.data / "topics_keyword.csv", "BERTopic", [args.bertopic, script, "report"])


if __name__ == "__main__":
    main()
