"""The share of experts found in the paper's simulations (sections 5.1 and 5.2).

python -m benchmarks.conversations.simulations [--trials N] [--command-trials N]
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.conversations.simulated import TOPICS, Simulation, exchanging, keywords_found, posting, write_messages
from socialminer.mining.conversations.analysis import analyse_conversations
from socialminer.mining.conversations.describe import strongest
from socialminer.mining.conversations.discussion import read_discussion
from socialminer.mining.conversations.fitting import tensor_entries
from socialminer.mining.conversations.parafac import best_parafac
from socialminer.mining.conversations.tensor import split_time
from socialminer.mining.conversations.types import Settings

SCENARIOS: dict[str, Callable[[int], Simulation]] = {
    **{f"5.1, {others} non-experts": partial(posting, others=others) for others in (10, 50, 500)},
    "5.2, baseline": exchanging,
}

Rankings = tuple[list[list[str]], list[list[str]]]  # Each factor's authors, and its terms.


def als_on_counts(simulation: Simulation, starts: int) -> Rankings:
    discussion = read_discussion(simulation.messages, keep_signatures=True)
    days = split_time([message.day for message in simulation.messages], "day")
    tensor = tensor_entries(discussion, days)[-1].summed(discussion.counts)
    modes = best_parafac(tensor, TOPICS, starts).modes
    authors = [[discussion.people[n] for n in strongest(column)] for column in modes[0].T]
    return authors, [[discussion.terms[n] for n in strongest(column)] for column in modes[-1].T]


def default(simulation: Simulation, rank: int | None) -> Rankings:
    themes = analyse_conversations(simulation.messages, Settings(rank=rank)).themes
    return [[a.name for a in theme.authors] for theme in themes], [[t.name for t in theme.terms] for theme in themes]


def command(simulation: Simulation, *options: str) -> Rankings:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "posts.csv")
        write_messages(simulation.messages, path)
        words = [sys.executable, Path(__file__).parents[2] / "manage.py", "conversations", path, *options]
        themes = json.loads(subprocess.run(words, capture_output=True, check=True).stdout)["themes"]
    return tuple([[entry["name"] for entry in theme[mode]] for theme in themes] for mode in ("authors", "terms"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--trials", type=int, default=40)
    parser.add_argument("--command-trials", type=int, default=4)
    args = parser.parse_args()
    methods = {
        "ALS on raw counts, one start": (partial(als_on_counts, starts=1), args.trials),
        "ALS on raw counts, best of ten": (partial(als_on_counts, starts=10), args.trials),
        "default, rank 5": (partial(default, rank=TOPICS), args.trials),
        "default, rank from the data": (partial(default, rank=None), args.trials),
        "the command, rank 5": (lambda simulation: command(simulation, "--rank", str(TOPICS)), args.command_trials),
        "the command, rank from the data": (command, args.command_trials),
    }
    for scenario, simulate in SCENARIOS.items():
        print(scenario)
        simulations = [simulate(1000 + seed) for seed in range(max(args.trials, args.command_trials))]
        for name, (method, trials) in methods.items():
            results = [(simulation, *method(simulation)) for simulation in simulations[:trials]]
            if results:
                scores = [(s.found(authors), keywords_found(terms), len(terms)) for s, authors, terms in results]
                experts, keywords, themes = np.mean(scores, axis=0)
                print(f"  {name:32} experts {experts:6.1%}  keywords {keywords:6.1%}  themes {themes:.1f}", flush=True)


if __name__ == "__main__":
    main()
