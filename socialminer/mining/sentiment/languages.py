"""Whether a rater may judge a text. In a language that it does not know, everything would look neutral."""

from collections.abc import Collection
from functools import cache

from socialminer.mining.sentiment.lexicon import starter_examples, tone_tokens, valences
from socialminer.mining.text.stopwords import stop_words

_LOOKALIKES = ("de", "es", "fr", "id", "it", "nl", "pt", "sv", "tr")


def can_judge(passage: str, language: str, known: Collection[str]) -> bool:
    """`language` is empty for a text too short to identify. Only its words can then show it to be English."""
    if language or "en" not in known:
        return language in known
    if not all(character.isascii() for character in passage if character.isalpha()):
        return False
    english, foreign = _evidence()
    words = tone_tokens(passage)
    return sum(word in english for word in words) > sum(word in foreign for word in words)


@cache
def _evidence() -> tuple[frozenset[str], frozenset[str]]:
    """Words that speak for English, and words that speak against it."""
    examples = (word for text in starter_examples()[0] for word in tone_tokens(text) if word.isalpha())
    english = stop_words("en").union(valences(), examples)
    foreign = frozenset(word for code in _LOOKALIKES for word in stop_words(code) if len(word) > 1)
    return frozenset(word for word in english - foreign if len(word) > 1 or not word.isascii()), foreign - english
