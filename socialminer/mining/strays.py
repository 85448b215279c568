"""Terms that mark the texts which are least like the rest: often another sense of a brand's name."""

from collections.abc import Iterable

import numpy as np

from socialminer.mining.contrast import Distinctive, distinctive_terms
from socialminer.mining.text.embedding import embed
from socialminer.mining.text.words import all_words

MIN_TEXTS = 30
STRAY_SHARE = 0.15
MIN_RATIO = 12


def stray_terms(texts: Iterable[str], language: str, subject: list[str], limit: int) -> list[Distinctive]:
    """`subject` holds the words that the texts were chosen by, which say nothing of a text's sense."""
    distinct = sorted(set(texts))
    if len(distinct) < MIN_TEXTS:
        return []
    shared = {"", *(word.stem for phrase in subject for word in all_words(phrase, language))}
    rests = [" ".join(word.lower for word in all_words(text, language) if word.stem not in shared) for text in distinct]
    vectors = embed(rests)
    likeness = np.where(vectors.any(axis=1), vectors @ vectors.mean(axis=0), np.inf)
    ordered = [distinct[position] for position in np.argsort(likeness, kind="stable")]
    cut = int(STRAY_SHARE * len(ordered))
    return distinctive_terms(
        ordered[:cut], ordered[cut:], language=language, ignore=subject, limit=limit, min_ratio=MIN_RATIO
    )
