"""Which groups belong together. Each function takes the likeness that is needed, as `cut`."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from socialminer.mining.stories.features import Background, Floats, Vectors, allowance
from socialminer.mining.stories.memory import Groups
from socialminer.mining.stories.tuning import StoryTuning

MIN_STORY = 3


def best_stories(
    new: Groups,
    stories: Groups,
    background: Background,
    cut: float,
    tuning: StoryTuning,
    overlaps: Sequence[Counter[int]] = (),
) -> NDArray[np.int64]:
    """The story that each new group joins, or 0. `overlaps` counts each one's articles that stories hold."""
    if not len(stories) or not len(new):
        return np.zeros(len(new), np.int64)
    scores = background.weigh(new.profiles, tuning.likeness).likeness(
        background.weigh(stories.profiles, tuning.likeness), tuning.likeness
    )
    silence = np.maximum(new.rows["day"][:, None] - stories.rows["day"], 0).astype(np.float32)
    scores += tuning.linking.size_bonus * np.log(
        np.clip(stories.rows["weight"], 1, 10)
    ) - tuning.linking.silence_penalty * np.log1p(silence / 7)
    columns = {story: column for column, story in enumerate(stories.rows["story"].tolist())}
    for row, overlap in enumerate(overlaps):
        for story in overlap.keys() & columns.keys():
            scores[row, columns[story]] += (
                tuning.linking.overlap_bonus * overlap[story] / max(overlap.total(), MIN_STORY)
            )
    return np.where(scores.max(axis=1) > cut, stories.rows["story"][scores.argmax(axis=1)], 0)


def cohesion(vectors: Vectors, sizes: NDArray[np.integer]) -> Floats:
    """The mean likeness between two different documents of each group."""
    return ((sizes * vectors.focus - 1) / np.maximum(sizes - 1, 1)).astype(np.float32)


def gatherings(lone: Vectors, starts: NDArray[np.intp], cut: float, tuning: StoryTuning) -> Iterator[list[int]]:
    """Stories among lone articles: each grows from one of `starts` by the article most like it so far."""
    free = np.ones(len(lone.focus), bool)
    first_products = lone.take(starts).products(lone)
    first_products[np.arange(len(starts)), starts] = -1
    for n in np.flatnonzero(first_products.max(axis=1) > cut):
        if not free[starts[n]]:
            continue
        members, sums = [int(starts[n])], first_products[n]
        sums[members] = lone.focus[members]
        while len(members) < tuning.linking.most_growth:
            scores = free * sums / len(members) * allowance(sums[members].sum() / len(members) ** 2, tuning.likeness)
            scores[members] = 0
            if scores.max() <= cut:
                break
            members.append(int(scores.argmax()))
            sums = sums + lone.products_with(members[-1])
        if len(members) >= MIN_STORY:
            free[members] = False
            yield members
