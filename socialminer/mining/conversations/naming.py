"""A readable name for a theme or a community."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from socialminer.mining.conversations.types import Message
from socialminer.mining.conversations.wording import usual_language
from socialminer.mining.text.words import all_words, stem

PARTS = 3
SAMPLE = 60  # Messages in which to look for phrases and spellings.
BOUND = 0.3  # Two terms are a phrase if the stronger is this often beside the other.


def name_for(terms: Sequence[str], messages: Sequence[Message]) -> str:
    """The leading terms as people write them, joined into phrases where they belong together: "Random effects"."""
    language = usual_language(messages)
    stems = {stem(term, language): term for term in terms}
    written: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for message in messages[:SAMPLE]:
        for text in (message.title, message.text[:1000]):
            words = all_words(text, language)
            for word in words:
                if word.stem in stems:
                    written[(word.stem,)][word.text] += 1
            for one, other in pairwise(words):
                if one.stem != other.stem and {one.stem, other.stem} <= stems.keys():
                    written[one.stem, other.stem][f"{one.text} {other.text}"] += 1
    parts: list[str] = []
    free = dict(stems)
    while free and len(parts) < PARTS:
        first = next(iter(free))
        pairs: list[tuple[str, ...]] = [
            key for key in written if len(key) == 2 and first in key and set(key) <= free.keys()
        ]
        best = max(pairs, key=lambda key: written[key].total(), default=(first,))
        if written[best].total() < max(3, BOUND * written[(first,)].total()):
            best = (first,)
        parts.append(_usual_spelling(written[best]) or free[first])
        free = {key: term for key, term in free.items() if key not in best}
    name = ", ".join(parts)
    return name[:1].upper() + name[1:] if parts and parts[0].split()[0].islower() else name


def _usual_spelling(spellings: Counter[str]) -> str:
    """Lower case wins unless it is rare, since titles and sentences begin with capitals."""
    return max(spellings, key=lambda text: spellings[text] * (3 if text.islower() else 1), default="")
