"""Which of a topic's terms to search for."""

from collections.abc import Sequence

from socialminer.mining.topics.types import TopicTerm

_MIN_SHARE_OF_BEST = 0.5


def choose_terms(terms: Sequence[TopicTerm], top: int) -> list[TopicTerm]:
    """Schirru et al., section 7.4: the `top` most relevant terms, less those under half as relevant as the first."""
    ranked = sorted(terms, key=lambda term: -term.relevance)[:top]
    return [term for term in ranked if term.relevance >= _MIN_SHARE_OF_BEST * ranked[0].relevance]
