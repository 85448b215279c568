"""Against BERTopic. Ours reads, stores and indexes, and finds topics, stories and sentiment; the peer fits topics."""

from pathlib import Path
from typing import Any

from benchmarks.quality import PEER
from benchmarks.quality_speed import warm_seconds
from benchmarks.scale.stores import new_store
from benchmarks.scale.timing import timed


def whole_report(data: Path, scratch: Path, python: str) -> dict[str, Any]:
    path = data / "topics_keyword.csv"
    with new_store(scratch) as store:
        return {"ours": store.run("report", path).figures(), "peer": timed([python, PEER, "report", path]).figures()}


def warm_window(data: Path, python: str) -> dict[str, Any]:
    seconds = warm_seconds(data / "topics_mixed.csv", python)
    return {"ours": {"seconds": seconds["seeded"]}, "peer": {"seconds": seconds["BERTopic"]}}


def whole_domain(data: Path, scratch: Path, python: str) -> dict[str, Any]:
    path = data / "tech_2014.csv.gz"
    with new_store(scratch) as store:
        ours = store.run("import", path, "--domain", "Tech")
    return {"ours": ours.figures(), "peer": timed([python, PEER, "fit", path]).figures()}
