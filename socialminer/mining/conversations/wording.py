"""The words that each message says for itself."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from socialminer.mining.conversations.targets import Address, name_words
from socialminer.mining.conversations.tensor import Ints
from socialminer.mining.conversations.tuning import WordSettings
from socialminer.mining.conversations.types import LONGEST_TEXT, Message
from socialminer.mining.text.stopwords import stop_words as stop_words_of
from socialminer.mining.text.words import Word, content_words, stem

_COURTESIES = ("cheers", "dear", "hello", "hi", "hope", "please", "regards", "thanks", "wrote")
_HANDLE = re.compile(r"(?<![\w.+-])[\w.+-]*@[\w.-]+", re.ASCII)  # Mail addresses too.


@dataclass(frozen=True)
class Words:
    """Every word of every message, in order."""

    terms: list[str]  # The commonest spelling of each stem, in the order of the stems.
    term: Ints
    message: Ints
    messages: int

    def count(self) -> tuple[list[str], sparse.csr_array]:
        cells = self.message, self.term
        return self.terms, sparse.csr_array(
            (np.ones(len(self.term), np.float32), cells), (self.messages, len(self.terms))
        )

    def without_signatures(self, author: Ints, settings: WordSettings) -> "Words":
        """Drop the runs of words that one writer keeps repeating, unless a message has next to nothing else."""
        length = settings.signature_words
        starts = len(self.term) - length + 1
        if starts < 1:
            return self
        runs = (author[self.message[:starts]] + 2).astype(np.uint64)
        for offset in range(length):
            runs = runs * np.uint64(0x9E3779B97F4A7C15) + self.term[offset : offset + starts].astype(np.uint64)
        _, run, uses = np.unique(runs, return_inverse=True, return_counts=True)
        repeated = (uses[run] >= settings.signature_uses) & (self.message[:starts] == self.message[length - 1 :])
        covered = np.convolve(repeated, np.ones(length, bool))
        remaining = np.bincount(self.message[~covered], minlength=self.messages)
        kept = ~covered | (remaining[self.message] < length)
        return replace(self, term=self.term[kept], message=self.message[kept])


def usual_language(messages: Sequence[Message]) -> str:
    languages = Counter(message.language for message in messages if message.language)
    return max(sorted(languages), key=languages.__getitem__, default="en")


def read_words(
    messages: Sequence[Message],
    addresses: Sequence[Address],
    openers: Sequence[Message],
    stop_words: Sequence[str],
    settings: WordSettings,
) -> Words:
    """`openers` holds the first message of each message's thread."""
    usual = usual_language(messages)
    names: dict[int, set[str]] = defaultdict(set)
    for source, target, cited in addresses:
        if not cited:
            names[source].update(name_words(messages[source].name), name_words(messages[target].name))
    uses = Counter(message.language or usual for message in messages)
    common = [language for language in sorted(uses) if uses[language] >= len(messages) / 100]
    numbers: dict[Word, int] = {}
    said, ends = array("i"), [0]
    for n, message in enumerate(messages):
        words = content_words(_own_text(message, openers[n]), message.language or usual)
        if len(common) > 1:
            words = _without_foreign_stop_words(words, common, settings.mixed)
        greeted = names.get(n, ())  # Greetings say who, which the other modes already know.
        said.extend(numbers.setdefault(w, len(numbers)) for w in words if w.lower not in greeted or w.text.islower())
        ends.append(len(said))
    banned = {stem(word.lower(), language) for word in stop_words for language in uses}
    banned |= {stem(word) for word in _COURTESIES}
    terms, term_of = _stem_columns(list(numbers), np.bincount(said, minlength=len(numbers)).tolist(), banned)
    term, writing = term_of[said], np.repeat(np.arange(len(messages), dtype=np.int32), np.diff(ends))
    return Words(terms, term[term >= 0], writing[term >= 0], len(messages))


def _own_text(message: Message, opener: Message) -> str:
    """The title and the text, but not a subject line that a reply only inherits."""
    inherited = message is not opener and opener.title and opener.title in message.title
    text = f"{'' if inherited else message.title}\n{message.text[:LONGEST_TEXT]}"
    return _HANDLE.sub(" ", text) if "@" in text else text


def _without_foreign_stop_words(words: list[Word], languages: Sequence[str], least: int) -> list[Word]:
    """For messages that mix languages. One such word proves nothing: "car" is French for "because"."""
    for language in languages:
        found = {word.lower for word in words} & stop_words_of(language)
        if len(found) >= least:
            words = [word for word in words if word.lower not in found]
    return words


def _stem_columns(words: list[Word], uses: list[int], banned: set[str]) -> tuple[list[str], Ints]:
    """A spelling for each stem, and each word's stem by its position, or -1 for a number or a banned word."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for word, count in zip(words, uses, strict=True):
        if word.stem not in banned and any(letter.isalpha() for letter in word.stem):
            spellings[word.stem][word.lower] += count
    column = {name: n for n, name in enumerate(sorted(spellings))}
    terms = [max(sorted(spellings[name]), key=spellings[name].__getitem__) for name in column]
    return terms, np.array([column.get(word.stem, -1) for word in words], np.int32)
