"""Passages as numbers: a few signals of tone, then the mean direction of their words.

Whatever can be said of a word is worked out once for each distinct word, and summed over passages by sparse products.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from socialminer.mining.sentiment.lexicon import cues, tone_tokens, valences
from socialminer.mining.text.embedding import Encoder, Vectors, unit_rows

DIMENSIONS = 256

_NEGATIONS = frozenset({"not", "no", "never", "without", "hardly", "nothing", "cannot", "dont", "cant", "isnt", "wont"})
_NEGATION_REACH = 3
_SENTENCE_TOKENS = 20
_CLAUSE_ENDS = frozenset([*".,;:!?", "but"])
_MARKS = ({"!"}, {"?"}, {"i", "my", "me", "i'm", "i've"})
# Unrelated words are about this alike, so only what lies above it counts as resembling a cue.
_CHANCE_LIKENESS = 0.15


def features(passages: Sequence[str], encode: Encoder, watched: Sequence[str] = ()) -> Vectors:
    """(passages, watched words + signals + DIMENSIONS). A row depends on its own passage alone."""
    words, plain, negated = _occurrences(passages, watched)
    vectors = unit_rows(encode(words))
    valence = np.array([valences().get(word, 0) for word in words], np.float32)
    poles = np.column_stack([np.maximum(valence, 0), np.maximum(-valence, 0)])
    marks = np.array([[word in mark for mark in _MARKS] for word in words], np.float32).reshape(-1, len(_MARKS))
    present = (plain + negated).sign()

    # "Not good" is a milder "bad", and "not bad" a faint "good".
    tone = plain @ poles + (negated @ poles)[:, ::-1] * np.array([0.4, 0.75], np.float32)
    length = plain.sum(axis=1)[:, None] + 1
    dilution = np.minimum(_SENTENCE_TOKENS / length, 1)  # A long passage has telling words by chance.
    balance = np.tanh((tone[:, :1] - tone[:, 1:]) * np.sqrt(dilution) / 4)
    density = tone / (tone.sum(axis=1)[:, None] + length)
    kinds = np.sqrt(plain.sign() @ _cue_likeness(words, vectors, encode) ** 2 * dilution)
    direction = unit_rows(plain.sign() @ vectors)
    signals = [balance, abs(balance), density, kinds, np.sign(present @ marks)]
    return np.hstack([plain[:, : len(watched)].sign().toarray(), *signals, direction], dtype=np.float32)


def _occurrences(
    passages: Sequence[str], watched: Sequence[str]
) -> tuple[list[str], sparse.csr_array, sparse.csr_array]:
    """The distinct words, `watched` first, and how much each passage uses each one plainly and under a negation."""
    columns = {word: column for column, word in enumerate(watched)}
    tokens = [tone_tokens(passage) for passage in passages]
    word = np.array([columns.setdefault(token, len(columns)) for row in tokens for token in row], np.intp)
    passage = np.repeat(np.arange(len(passages)), list(map(len, tokens)))
    words = list(columns)

    position = np.arange(len(word))
    negates = np.array([token in _NEGATIONS or token.endswith("n't") for token in words], bool)[word]
    ends = np.array([token in _CLAUSE_ENDS for token in words], bool)[word] | (np.diff(passage, prepend=-1) > 0)
    last_negation = _latest(negates)
    negated = ~negates & (last_negation >= _latest(ends)) & (position - last_negation <= _NEGATION_REACH)
    # What follows "but" is what the writer means.
    last_but = _latest(word == columns.get("but", -1))
    weight = np.where((last_but >= 0) & (passage[last_but] == passage), 1.5, 1).astype(np.float32)

    def matrix(chosen: NDArray[np.bool_]) -> sparse.csr_array:
        return sparse.csr_array((weight[chosen], (passage[chosen], word[chosen])), (len(passages), len(words)))

    return words, matrix(~negated), matrix(negated)


def _latest(flags: NDArray[np.bool_]) -> NDArray[np.intp]:
    """For each position, the last one up to it that is flagged, or -1."""
    return np.maximum.accumulate(np.where(flags, np.arange(len(flags)), -1))


def _cue_likeness(words: list[str], vectors: Vectors, encode: Encoder) -> Vectors:
    """(words, kinds of cue): 1 for a listed word, less for one that resembles a listed word."""
    spelled = np.array([word[0].isalpha() for word in words], bool)
    columns = []
    for listed, cue_vectors in _cue_vectors(encode):
        likeness = ((vectors @ cue_vectors.T).max(axis=1) - _CHANCE_LIKENESS) / (1 - _CHANCE_LIKENESS)
        columns.append(np.where(spelled, np.maximum(likeness, 0), [word in listed for word in words]))
    return np.column_stack(columns).astype(np.float32)


@cache
def _cue_vectors(encode: Encoder) -> list[tuple[frozenset[str], Vectors]]:
    return [(frozenset(words), unit_rows(encode(list(filter(str.isascii, words))))) for words in cues().values()]
