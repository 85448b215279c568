"""A linker's state as bytes, so that a new day need not walk the whole history again."""

import io
from collections.abc import Set

import numpy as np
from scipy import sparse

from socialminer.mining.stories.features import COLUMNS, Background, Profiles
from socialminer.mining.stories.linker import Linker
from socialminer.mining.stories.memory import Groups
from socialminer.mining.stories.tuning import TUNED, StoryTuning
from socialminer.mining.topics.types import TopicSettings


def save_linker(linker: Linker) -> bytes:
    background, profiles = linker.background, linker.memory.profiles
    used = np.flatnonzero(background.counts[0]).astype(np.int32)
    buffer = io.BytesIO()
    np.savez(
        buffer,
        today=linker.today,
        used=used,
        counts=background.counts[:, used],
        meaning_sum=background.meaning,
        documents=background.documents,
        rows=linker.memory.rows,
        shares=profiles.words.data,
        columns=profiles.words.indices.astype(np.int32),
        ends=profiles.words.indptr,
        meaning=profiles.meaning,
        recent=np.array(list(linker.fits), np.int64),
        fits=np.array(list(linker.fits.values())),
        stories=np.array([linker.stories[article] for article in linker.fits], np.int64),
    )
    return buffer.getvalue()


def load_linker(state: bytes, settings: TopicSettings, tuning: StoryTuning = TUNED) -> Linker:
    saved = dict(np.load(io.BytesIO(state)))
    background = Background(Background.empty().counts, saved["meaning_sum"], saved["documents"])
    background.counts[:, saved["used"]] = saved["counts"]
    words = sparse.csr_array((saved["shares"], saved["columns"], saved["ends"]), (len(saved["rows"]), COLUMNS))
    memory = Groups(saved["rows"], Profiles(words, saved["meaning"]))
    fits, stories = (
        dict(zip(saved["recent"].tolist(), saved[key].tolist(), strict=True)) for key in ("fits", "stories")
    )
    linker = Linker(settings, background, memory, int(saved["today"]), fits, stories, tuning=tuning)
    linker.forget_settled()
    return linker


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
