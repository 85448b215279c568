"""The time to read files into records, against Python's csv module splitting the same rows into dicts.

python -m benchmarks.reading_files DATA_FOLDER
"""

import csv
import gzip
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from socialminer.sources.files.reader import read_file
from socialminer.sources.records import Remark

FILES = ("android_2014.csv", "communities_lists.csv", "tech_2014.csv.gz")
REPEATS = 3


def split_only(path: Path) -> Iterable[object]:
    with gzip.open(path, "rt", encoding="utf-8") if path.suffix == ".gz" else path.open(encoding="utf-8") as file:
        yield from csv.DictReader(file)


def measure(read: Callable[[Path], Iterable[object]], path: Path) -> tuple[float, int]:
    """The best CPU time, and the number of rows."""
    runs = []
    for _ in range(REPEATS):
        start = time.process_time()
        rows = sum(not isinstance(row, Remark) for row in read(path))
        runs.append((time.process_time() - start, rows))
    return min(runs)


def main(folder: Path) -> None:
    print("| File | Rows | CPU seconds | Times `csv.DictReader` |\n|---|---|---|---|")
    for name in FILES:
        (ours, rows), (baseline, _) = measure(read_file, folder / name), measure(split_only, folder / name)
        print(f"| `{name}` | {rows:,} | {ours:.2f} | {ours / baseline:.1f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
