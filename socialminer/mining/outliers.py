"""Terms that mark the texts which are least like the rest: often another sense of a brand's name."""

from collections.abc import Iterable
from statistics import fmean

import numpy as np

from socialminer.mining.contrast import Distinctive, distinctive_terms
from socialminer.mining.text.embedding import Encoder, unit_rows
from socialminer.mining.text.words import content_words

MIN_TEXTS = 30
OUTLIER_SHARE = 0.15
MIN_RATIO = 12
CANDIDATES = 40
# An unusual story about the subject still uses the subject's everyday words. Another sense uses under this share of
# what a middling text does.
MAX_FAMILIARITY = 0.4


def outlier_terms(
    texts: Iterable[str], language: str, subject: list[str], limit: int, encode: Encoder
) -> list[Distinctive]:
    """Strangest first. `subject` holds the words that the texts were chosen by, which say nothing of their sense."""
    distinct = sorted(set(texts))
    if len(distinct) < MIN_TEXTS:
        return []
    shared = _stems(" ".join(subject), language)
    words = [[word for word in content_words(text, language) if word.stem not in shared] for text in distinct]
    vectors = unit_rows(encode([" ".join(word.lower for word in row) for row in words]))
    order = np.argsort(np.where(vectors.any(axis=1), vectors @ vectors.mean(axis=0), np.inf), kind="stable")
    ordered, stems = [distinct[at] for at in order], [{word.stem for word in words[at]} for at in order]
    cut, half = int(OUTLIER_SHARE * len(order)), len(order) // 2
    everyday = set().union(*stems[half:])

    def familiarity(rows: Iterable[set[str]]) -> float:
        return fmean([len(row & everyday) / len(row) for row in rows if row] or [1])

    def familiarity_around(term: Distinctive) -> float:
        wanted = _stems(term.label, language)
        return familiarity(row for row in stems if wanted <= row)

    terms = distinctive_terms(
        ordered[:cut], ordered[cut:], language=language, ignore=subject, limit=CANDIDATES, min_ratio=MIN_RATIO
    )
    ceiling = MAX_FAMILIARITY * familiarity(stems[cut:half])
    return sorted((term for term in terms if familiarity_around(term) < ceiling), key=familiarity_around)[:limit]


def _stems(text: str, language: str) -> set[str]:
    return {word.stem for word in content_words(text, language)}
