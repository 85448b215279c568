"""How well found groups match labelled ones."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

STORY_SIZE = 10  # As in the paper: a story is to be detected if the window holds this many of its articles.
DETECTED = 0.5
FIRST_READINGS = 10
FEWEST_READINGS = 4  # A shorter list counts its gaps as wrong, or one safe entry would score 1.


class Group(NamedTuple):
    members: Sequence[str]
    reading_list: Sequence[str]


class Scores(NamedTuple):
    f1: float  # The mean, over stories, of the best F1 that any group reaches.
    detected: float  # The share of stories where that is 0.5 or more.
    precision_at_10: float  # Of the detected stories' reading lists.
    b_cubed: float  # Over all articles, lone ones too.


def score(labels: Mapping[str, Hashable], groups: Sequence[Group]) -> Scores:
    """`labels` gives each article's true story. An article in no group stands alone."""
    sizes = Counter(labels.values())
    overlaps = [Counter(labels[member] for member in group.members if member in labels) for group in groups]
    best_f1s, precisions = [], []
    for story in (story for story, size in sizes.items() if size >= STORY_SIZE):
        f1s = [2 * overlap[story] / (overlap.total() + sizes[story]) for overlap in overlaps]
        best_f1s.append(max(f1s, default=0))
        if best_f1s[-1] >= DETECTED:
            first = groups[f1s.index(best_f1s[-1])].reading_list[:FIRST_READINGS]
            precisions.append(sum(labels.get(entry) == story for entry in first) / max(len(first), FEWEST_READINGS))

    grouped = {member for group in groups for member in group.members}
    overlaps += [Counter([story]) for article, story in labels.items() if article not in grouped]
    precision = sum(n**2 / overlap.total() for overlap in overlaps for n in overlap.values()) / len(labels)
    recall = sum(n**2 / sizes[story] for overlap in overlaps for story, n in overlap.items()) / len(labels)
    detected = fmean(f1 >= DETECTED for f1 in best_f1s)
    return Scores(fmean(best_f1s), detected, fmean(precisions or [0]), 2 * precision * recall / (precision + recall))


def mean_scores(scores: Sequence[Scores]) -> Scores:
    return Scores(*map(fmean, zip(*scores, strict=True)))
