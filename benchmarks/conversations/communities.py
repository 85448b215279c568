"""Communities against their labels, and the paper's comparisons of hubs (sections 6.3 to 6.5).

    python -m benchmarks.conversations.communities DATA_FOLDER

The folder holds communities_*.csv: the plain columns, and a `label` that names each thread's true community.
"""

import argparse
import csv
import time
from collections import Counter
from datetime import date
from pathlib import Path

import numpy as np
from scipy.sparse.linalg import svds
from sklearn.cluster import BisectingKMeans
from sklearn.utils.extmath import randomized_svd

from socialminer.mining.authority import hits
from socialminer.mining.conversations.analysis import analyse_conversations, fit_tensors
from socialminer.mining.conversations.describe import strongest
from socialminer.mining.conversations.discussion import Discussion, read_discussion
from socialminer.mining.conversations.experts import divergences, reply_network
from socialminer.mining.conversations.tensor import Floats, split_time, suitable_grain
from socialminer.mining.conversations.tuning import DEFAULTS
from socialminer.mining.conversations.types import METHODS, Message, Settings

FACTORS = 25
TOP = 10


def read_labelled(path: Path) -> tuple[list[Message], dict[int, str]]:
    """The messages, and the label of each thread that has a reply."""
    with path.open(newline="", encoding="utf-8") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: (row["published"], row["text"]))
    keys = {row["id"]: n for n, row in enumerate(rows)}
    messages = [
        Message(
            n,
            row["author"],
            row["author"],
            row["title"],
            row["text"],
            date.fromisoformat(row["published"][:10]),
            thread=None if row["thread"] == row["id"] else keys[row["thread"]],
            parent=keys.get(row["parent"]),
        )
        for n, row in enumerate(rows)
    ]
    return messages, {keys[row["thread"]]: rows[keys[row["thread"]]]["label"] for row in rows if row["parent"]}


def f_scores(found: dict[int, int], truth: dict[int, str]) -> str:
    """Larsen and Aone's F: the best match of each true community, averaged plainly and by size."""
    pairs = Counter((found.get(thread, -1 - thread), label) for thread, label in truth.items())
    sizes, found_sizes = Counter(truth.values()), Counter(found.get(thread, -1 - thread) for thread in truth)
    best = dict.fromkeys(sizes, 0.0)
    for (group, label), count in pairs.items():
        best[label] = max(best[label], 2 * count / (found_sizes[group] + sizes[label]))
    macro, micro = np.mean(list(best.values())), np.average(list(best.values()), weights=list(sizes.values()))
    return f"macro F {macro:.2f}, micro F {micro:.2f}"


def score_communities(messages: list[Message], truth: dict[int, str], discussion: Discussion) -> None:
    count = len(set(truth.values()))
    for settings in (Settings(rank=count), Settings(), Settings("classic", count)):
        began = time.process_time()
        communities = analyse_conversations(messages, settings).communities
        found = {thread: n for n, community in enumerate(communities) for thread in community.threads}
        told = f"{settings.method}, {len(communities)} communities{'' if settings.rank else ' chosen from the data'}"
        print(f"  {told}: {f_scores(found, truth)} ({time.process_time() - began:.1f} s with themes and experts)")
    words = discussion.thread_words.copy()
    words.indices, words.indptr = words.indices.astype(np.int32), words.indptr.astype(np.int32)
    labels = BisectingKMeans(count, random_state=0, bisecting_strategy="largest_cluster").fit_predict(words)
    by_thread = dict(zip(discussion.keys(discussion.openers), labels, strict=True))
    print(f"  bisecting k-means on the text: {f_scores(by_thread, truth)}")


def tensor_rankings(discussion: Discussion, method: str) -> tuple[Floats, Floats]:
    """(people, factors) hub and authority weights of the replies tensor."""
    days = [message.day for message in discussion.messages]
    periods = split_time(days, "day" if method == "classic" else suitable_grain(days))
    return fit_tensors(discussion, periods, Settings(method, FACTORS))[-1].factors.modes[:2]


def hits_rankings(discussion: Discussion) -> tuple[Floats, Floats]:
    """The paper takes the further singular vectors as HITS's further factors."""
    hubs, strengths, authorities = svds(reply_network(discussion, *discussion.exchanges), FACTORS, rng=0)
    order = np.argsort(-strengths)
    return np.abs(hubs[:, order]), np.abs(authorities.T[:, order])


def keyword_hubs(discussion: Discussion) -> Floats:
    """For each LSI factor of the replies, HITS on those that hold one of its ten leading words."""
    source, target = discussion.exchanges
    hubs = []
    for axis in randomized_svd(discussion.tfidf[np.unique(source)], FACTORS, random_state=0)[2]:
        holding = discussion.counts[source][:, strongest(np.abs(axis), TOP)].sum(axis=1) > 0
        hubs.append(hits(reply_network(discussion, source[holding], target[holding]), DEFAULTS.hits_steps)[0])
    return np.column_stack(hubs)


def compare_hubs(
    discussion: Discussion, tensors: dict[str, tuple[Floats, Floats]], plain: tuple[Floats, Floats]
) -> None:
    divergence, replies = divergences(discussion), discussion.per_person(discussion.exchanges[0])
    # More replies make a smoother distribution, and so a lower divergence, whatever they say.
    known = np.isfinite(divergence)
    by_volume = np.polynomial.Polynomial.fit(np.log(replies[known]), divergence[known], 3)
    beyond_volume = divergence - by_volume(np.log(np.maximum(replies, 1)))
    print("  Mean KL divergence of each factor's top 1, 5 and 10 hubs (2 standard errors);")
    print("  that of the top 10, less what is usual for their number of replies; their median number of replies")
    rankings = {f"tensor, {method}": hubs for method, (hubs, _) in tensors.items()}
    for name, hubs in (rankings | {"keyword HITS": keyword_hubs(discussion), "HITS": plain[0]}).items():
        cells = []
        for values, count in ((divergence, 1), (divergence, 5), (divergence, TOP), (beyond_volume, TOP)):
            tops = [strongest(column * known, count) for column in hubs.T]
            means = [values[top].mean() for top in tops]
            cells.append(f"{np.mean(means):.2f} ({2 * np.std(means) / np.sqrt(len(means)):.2f})")
        print(f"    {name:16}", *cells, f"{np.median(replies[np.concatenate(tops)]):.0f}", sep="   ")


def compare_overlaps(
    discussion: Discussion, tensors: dict[str, tuple[Floats, Floats]], plain: tuple[Floats, Floats]
) -> None:
    print("  People in common between top tens, for each factor, then their mean")
    for side, (role, busiest) in enumerate((("hubs", "most vocal"), ("authorities", "most answered"))):
        lists = {busiest: [set(strongest(discussion.per_person(discussion.exchanges[side]), TOP))] * FACTORS}
        for name, modes in {"HITS": plain, **tensors}.items():
            lists[name] = [set(strongest(column, TOP)) for column in modes[side].T]
        for one, other in [("HITS", busiest), *((method, other) for method in tensors for other in (busiest, "HITS"))]:
            common = [len(a & b) for a, b in zip(lists[one], lists[other], strict=True)]
            print(f"    {f'{role}: {one} and {other}':42}", *common, f"  {np.mean(common):.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    for path in sorted(parser.parse_args().folder.glob("communities_*.csv")):
        print(path.name)
        messages, truth = read_labelled(path)
        discussions = {method: read_discussion(messages, keep_signatures=method == "classic") for method in METHODS}
        score_communities(messages, truth, discussions["classic"])
        tensors = {method: tensor_rankings(discussion, method) for method, discussion in discussions.items()}
        plain = hits_rankings(discussions["classic"])
        compare_hubs(discussions["classic"], tensors, plain)
        compare_overlaps(discussions["classic"], tensors, plain)


if __name__ == "__main__":
    main()
