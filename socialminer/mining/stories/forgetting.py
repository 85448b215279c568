"""Taking deleted articles and stories out of a linker's saved state."""

from collections.abc import Set

import numpy as np

from socialminer.mining.stories.saving import load_linker, save_linker
from socialminer.mining.topics.types import TopicSettings


def without(state: bytes, settings: TopicSettings, articles: Set[int], stories: Set[int]) -> bytes | None:
    """None if it holds none of them. Their share in the sums over the domain and over other stories stays, to fade."""
    linker = load_linker(state, settings)
    rows = linker.memory.rows
    is_gone = np.isin(rows["article"], list(articles)) | np.isin(rows["story"], list(stories))
    if not is_gone.any() and articles.isdisjoint(linker.fits) and stories.isdisjoint(linker.stories.values()):
        return None
    linker.memory = linker.memory.take(np.flatnonzero(~is_gone))
    linker.fits = {article: fit for article, fit in linker.fits.items() if article not in articles}
    linker.stories = {article: 0 if story in stories else story for article, story in linker.stories.items()}
    return save_linker(linker)
