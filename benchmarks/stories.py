"""How well stories are followed over time, through the command line.

    python -m benchmarks.stories DATA_FOLDER [--bertopic PYTHON]

The folder holds stories.csv and topics_mixed.csv, with the columns id, title, published and label. No method sees
the labels. PYTHON is an interpreter that has BERTopic installed; it is given the whole period at once.
"""

import argparse
import csv
import json
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from datetime import date, timedelta
from pathlib import Path
from statistics import fmean

from benchmarks.quality_scores import Group, score

Row = dict[str, str]
REPORT = [sys.executable, "-m", "socialminer", "report", "--format", "json"]
PEER = str(Path(__file__).with_name("quality_bertopic.py"))
QUIET_START = date(2024, 1, 2)
QUIET_SUBJECTS, QUIET_MENTIONS, QUIET_OTHERS = 5, 8, 240


def run(command: list[str], rows: list[Row]) -> dict:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "articles.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, ["id", "title", "published"], extrasaction="ignore")
            writer.writeheader()
            writer.writerows(rows)
        return json.loads(subprocess.run([*command, str(path)], stdout=subprocess.PIPE, check=True).stdout)


def our_stories(rows: list[Row]) -> list[list[str]]:
    stories = defaultdict(list)
    for article in run(REPORT, rows)["articles"]:
        stories[article["story"]].append(article["id"])
    return [members for story, members in stories.items() if story]


def moved(rows: list[Row], shift: int, direction: int) -> list[Row]:
    """The same articles in other windows, or with time running backwards, to show how much of a score is luck."""
    first = date.fromisoformat(min(row["published"] for row in rows)[:10])
    offsets = ((date.fromisoformat(row["published"][:10]) - first).days for row in rows)
    return [
        row | {"published": str(first + timedelta(shift + direction * n))} for row, n in zip(rows, offsets, strict=True)
    ]


def print_scores(name: str, rows: list[Row], stories: list[list[str]]) -> None:
    labels = {row["id"]: row["label"] for row in rows if row["label"]}
    known = [[member for member in members if member in labels] for members in stories]
    scores = score(labels, [Group(members, members) for members in known if members])
    print(f"| {name} | {scores.f1:.3f} | {scores.b_cubed:.3f} |", flush=True)


def quiet_month(rows: list[Row], seed: int) -> list[float]:
    """The F1 of subjects that come up every fourth day, among unrelated headlines at eight a day."""
    rng, by_label = random.Random(seed), defaultdict(list)
    for row in rows:
        by_label[row["label"]].append(row)
    subjects = rng.sample([group for group in by_label.values() if len(group) >= QUIET_MENTIONS], QUIET_SUBJECTS)
    planted = [rng.sample(group, QUIET_MENTIONS) for group in subjects]
    others = rng.sample([group[0] for group in by_label.values() if len(group) == 1], QUIET_OTHERS)
    days = [(row, 4 * n) for group in planted for n, row in enumerate(group)] + [(r, rng.randrange(30)) for r in others]
    found = our_stories([row | {"published": str(QUIET_START + timedelta(day))} for row, day in days])
    wanted = ({row["id"] for row in group} for group in planted)
    return [max((2 * len(ids & {*story}) / (len(ids) + len(story)) for story in found), default=0) for ids in wanted]


def read(path: Path) -> list[Row]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--bertopic", metavar="PYTHON")
    args = parser.parse_args()

    rows = read(args.data / "stories.csv")
    print("| Method | F1 | B-cubed |\n|---|---|---|")
    print_scores("Social Miner", rows, our_stories(rows))
    print_scores("The same, all dates a day later", rows, our_stories(moved(rows, 1, 1)))
    print_scores("The same, time reversed", rows, our_stories(moved(rows, 0, -1)))
    if args.bertopic:
        # With one date for all, each of the peer's windows holds the whole period.
        topics = run([args.bertopic, PEER, "report"], moved(rows, 0, 0))["runs"][0]["topics"]
        print_scores("BERTopic, seeing all at once", rows, [topic["articles"] for topic in topics])

    headlines = read(args.data / "topics_mixed.csv")
    f1s = [f1 for seed in range(6) for f1 in quiet_month(headlines, seed)]
    found = sum(f1 >= 0.5 for f1 in f1s)
    print(f"\nQuiet months: {found} of {len(f1s)} subjects became a story; mean F1 {fmean(f1s):.2f}")


if __name__ == "__main__":
    main()
