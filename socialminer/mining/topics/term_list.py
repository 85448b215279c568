"""The name of last resort: a topic's strongest terms, in a list."""

from collections.abc import Callable, Sequence

from socialminer.mining.topics.types import Term

_ITEMS = 3
_PAIRED_SHARE = 0.2
_BEGINNING = 5  # Words that share this many letters are variants: "Sudan" and "Sudanese".


def term_list(terms: Sequence[Term], headlines: Sequence[str], spell: Callable[[str], str]) -> str:
    """Such as "Burkina Faso, jihadists, village". Two terms that often stand side by side are one item."""
    lowered = [headline.lower() for headline in headlines]
    left = [term.word for term in terms]
    items: list[str] = []
    while left and len(items) < _ITEMS:
        word = left[0]
        pairs = [pair for other in left[1:] for pair in (f"{word} {other}", f"{other} {word}")]
        uses = {pair: sum(pair in headline for headline in lowered) for pair in pairs}
        best = max(pairs, key=uses.__getitem__, default="")
        words = best.split() if uses.get(best, 0) >= max(2, _PAIRED_SHARE * len(lowered)) else [word]
        items.append(" ".join(map(spell, words)))
        left = [other for other in left if all(other[:_BEGINNING] != used[:_BEGINNING] for used in words)]
    return ", ".join(items)
