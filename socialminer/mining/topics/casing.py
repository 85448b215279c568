"""Turning A Headline In Title Case into a sentence, where the window shows how its words are normally written."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain

from socialminer.mining.text.words import Word
from socialminer.mining.topics.window import Window

_CAPITALISED = re.compile(r"[A-Z][a-z]*(?:['’][a-z]+)?")
_LOWER_WORD = re.compile(r"\b(?!who\b|it\b)[a-z]{2,4}\b")
_INNER_WORD = re.compile(r"(?<=\W)\w+(?:['’](?!s\b)\w+)?")


def is_sentence_case(words: Sequence[Word]) -> bool:
    return any(map(_shows_sentence_case, words))


def _shows_sentence_case(word: Word) -> bool:
    return word.text.islower() and len(word.text) > 3 and word.text.isalpha() and word.stem != ""


class Casing:
    """How each word is written in the middle of the window's sentence-case headlines."""

    def __init__(self, window: Window) -> None:
        plain = set(filter(_shows_sentence_case, window.lexicon))
        uses = Counter(chain.from_iterable(row[1:] for row in window.words if not plain.isdisjoint(row)))
        self._lower: dict[str, int] = defaultdict(int)  # By stem: lower-case uses less the others.
        commonest_last = [window.lexicon[n] for n in window.uses.sum(axis=0).argsort(kind="stable").tolist()]
        self._spelling = {word.lower: word.text for word in commonest_last}
        for word in sorted(filter(uses.__contains__, window.lexicon), key=uses.__getitem__):
            count = uses[word]
            self._lower[word.stem] += count if word.text.islower() else -count
            self._spelling[word.lower] = word.text

    def spell(self, lower: str) -> str:
        return self._spelling.get(lower, lower)

    def as_sentence(self, text: str, words: Sequence[Word]) -> str:
        """All or nothing: a word of unknown case leaves the text as it is, since a lowered name reads as a fault."""
        capitalised = [word for word in words[1:] if _CAPITALISED.fullmatch(word.text)]
        known = all(not word.stem or word.stem in self._lower for word in capitalised)
        if known and not is_sentence_case(words):
            lowered = {word.text for word in capitalised if self._is_common(word)}
            text = _INNER_WORD.sub(lambda found: found[0].lower() if found[0] in lowered else found[0], text)
        text = _LOWER_WORD.sub(self._as_acronym, text)
        return text if re.match(r"\w+[A-Z]", text) else text[0].upper() + text[1:]  # "iPhone" keeps its small i.

    def _as_acronym(self, found: re.Match[str]) -> str:
        usual = self.spell(found[0])
        return usual if usual.isupper() and found[0] != "us" else found[0]

    def _is_common(self, word: Word) -> bool:
        return self._lower[word.stem] > 0 if word.stem else len(word.text) > 1 or word.text == "A"
