"""BERTopic with its defaults, as a peer. Run by an interpreter that has it installed; it imports nothing of ours.

python quality_bertopic.py report FILE.csv    # the runs of a JSON report: four days long, one every two days
python quality_bertopic.py warm < WINDOWS     # a JSON list of lists of titles in; the seconds for each out
python quality_bertopic.py fit FILE.csv.gz    # one fit of all titles
"""

import csv
import gzip
import json
import sys
import time
from collections import defaultdict
from datetime import date, timedelta
from pathlib import Path

from bertopic import BERTopic
from sentence_transformers import SentenceTransformer

EPOCH = date(1970, 1, 1)
FEWEST_TITLES = 16  # UMAP needs more points than its 15 neighbours.


def find(titles: list[str], encoder: SentenceTransformer) -> list[list[int]]:
    """Each topic's positions, the most probable member first."""
    if len(titles) < FEWEST_TITLES:
        return []
    labels, probabilities = BERTopic(embedding_model=encoder).fit_transform(titles)
    topics = defaultdict(list)
    for position in sorted(range(len(titles)), key=lambda position: -probabilities[position]):
        topics[labels[position]].append(position)
    return [members for label, members in topics.items() if label != -1]


def report(path: Path, encoder: SentenceTransformer) -> dict:
    windows = defaultdict(list)
    with path.open(newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            step = (date.fromisoformat(row["published"][:10]) - EPOCH).days // 2
            windows[step - 1].append(row)
            windows[step].append(row)
    runs = []
    for step, rows in sorted(windows.items()):
        found = [[rows[n]["id"] for n in members] for members in find([row["title"] for row in rows], encoder)]
        start, end = (str(EPOCH + timedelta(days=2 * step + offset)) for offset in (0, 3))
        runs.append({"start": start, "end": end, "topics": [{"articles": ids, "reading_list": ids} for ids in found]})
    return {"runs": runs}


def timed(titles: list[str], encoder: SentenceTransformer) -> float:
    started = time.perf_counter()
    find(titles, encoder)
    return time.perf_counter() - started


if __name__ == "__main__":
    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
    if sys.argv[1] == "warm":
        json.dump([timed(titles, model) for titles in json.load(sys.stdin)], sys.stdout)
    elif sys.argv[1] == "fit":
        with gzip.open(sys.argv[2], "rt", newline="", encoding="utf-8") as file:
            json.dump(find([row["title"] for row in csv.DictReader(file)], model), sys.stdout)
    else:
        json.dump(report(Path(sys.argv[2]), model), sys.stdout)
