"""The built-in rater: a logistic regression that starts from shipped examples and is moved by an analyst's labels.

Whatever can be said of a word is worked out once for each distinct word, and summed over passages by sparse products.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from socialminer.mining.sentiment import LABELS
from socialminer.mining.sentiment.lexicon import cues, starter_examples, tone_tokens, valences
from socialminer.mining.text.embedding import Encoder, Vectors, unit_rows
from socialminer.mining.text.stopwords import stop_words

Weights = NDArray[np.float32]  # (features + 1, labels). The last row is the intercept.
Indices = NDArray[np.intp]

FOLDS = 5
BACKGROUND = 1500  # Passages enough to stand for a domain.
_BATCH = 30_000
_STEPS = 60
# Prior standard deviations of the weights: of a standardised signal, of an embedding dimension, of the intercept.
_STARTER_SPREAD = (0.08, 1.0, 1.0)
_LEARNED_SPREAD = (0.04, 0.9, 0.2)
# How often an untaught rater is right, roughly. Labels that show it wrong more often were picked for being wrong.
_USUAL_ACCURACY = 0.65
_MUCH_ALIKE = 0.65
_WORD_SPREAD = 0.6  # About ten corrections that agree settle a word.
_FEWEST_USES, _MOST_WORDS = 4, 200
_BALANCING = 0.5
# The examples are a third each, but most of what is written is neutral.
_NEUTRAL_BIAS = 0.4

DIMENSIONS = 256

_NEGATIONS = frozenset({"not", "no", "never", "without", "hardly", "nothing", "cannot", "dont", "cant", "isnt", "wont"})
_NEGATION_REACH = 3
_SENTENCE_TOKENS = 20
_CLAUSE_ENDS = frozenset([*".,;:!?", "but"])
_MARKS = ({"!"}, {"?"}, {"i", "my", "me", "i'm", "i've"})
# Unrelated words are about this alike, so only what lies above it counts as resembling a cue.
_CHANCE_LIKENESS = 0.15


@dataclass(frozen=True)
class LearnedWeights:
    words: Sequence[str]  # Those that recur in the labelled passages, and so have weights of their own.
    weights: Weights


def probabilities(passages: Sequence[str], encode: Encoder, learned: LearnedWeights | None = None) -> Vectors:
    """(passages, labels), by the starter unless something was learned."""
    learned = learned or LearnedWeights((), _starter(encode)[0])
    batches = (
        features(passages[start : start + _BATCH], encode, learned.words) for start in range(0, len(passages), _BATCH)
    )
    return np.vstack([np.empty((0, len(LABELS)), np.float32), *(softmax(_scores(x, learned.weights)) for x in batches)])


def learn(
    passages: Sequence[str], labels: Sequence[int], background: Sequence[str], encode: Encoder
) -> tuple[LearnedWeights, Indices]:
    """What the labelled passages teach, and for each of them the label given by a fit that did not see its own.

    `background` is a sample of the domain's other passages.
    """
    words = _recurring_words(passages)
    x, y, others = features(passages, encode, words), np.array(labels, np.intp), features(background, encode, words)
    folds = np.arange(len(y)) % FOLDS
    held_out = np.empty_like(y)
    for fold in np.unique(folds):
        weights = _adapt(x[folds != fold], y[folds != fold], others, encode)
        held_out[folds == fold] = _scores(x[folds == fold], weights).argmax(axis=1)
    return LearnedWeights(words, _adapt(x, y, others, encode)), held_out


def _recurring_words(passages: Sequence[str]) -> list[str]:
    uses = Counter(word for passage in passages for word in sorted(set(tone_tokens(passage)) - stop_words("en")))
    return [word for word, count in uses.most_common(_MOST_WORDS) if count >= _FEWEST_USES and word.isalpha()]


def _adapt(x: Vectors, y: Indices, others: Vectors, encode: Encoder) -> Weights:
    starter, deviations = _starter(encode)
    words = x.shape[1] + 1 - len(starter)
    starter = np.pad(starter, ((words, 0), (0, 0)))
    spreads = np.concatenate([np.full(words, _WORD_SPREAD), _spreads(deviations, *_LEARNED_SPREAD)])
    if not len(y):
        return starter
    verdicts, trust = _stand_ins(x, y, others, starter)
    used = trust > 0
    importance = np.concatenate([np.ones(len(y)), trust[used]])
    return _fit(np.vstack([x, others[used]]), np.concatenate([y, verdicts[used]]), importance, starter, spreads, words)


def _stand_ins(x: Vectors, y: Indices, others: Vectors, starter: Weights) -> tuple[Indices, Vectors]:
    """The starter's labels for the background, and how much each counts.

    Analysts correct errors and pass over what is right. Fitted alone, that would teach the rater to contradict itself,
    so its own verdicts stand in for the missing confirmations, except on passages much like one that it got wrong.
    """
    wrong = _scores(x, starter).argmax(axis=1) != y
    missing = max(wrong.sum() * _USUAL_ACCURACY / (1 - _USUAL_ACCURACY) - (~wrong).sum(), 0)
    verdicts = softmax(_scores(others, starter))
    likeness = (others[:, -DIMENSIONS:] @ x[wrong, -DIMENSIONS:].T).max(axis=1, initial=0)
    trust = verdicts.max(axis=1) * (likeness < _MUCH_ALIKE)
    return verdicts.argmax(axis=1), trust * min(missing / max(trust.sum(), 1), 1)


@cache
def _starter(encode: Encoder) -> tuple[Weights, Vectors]:
    """The weights, and the standard deviation of each signal."""
    texts, labels = starter_examples()
    x = features(texts, encode)
    deviations = x[:, :-DIMENSIONS].std(axis=0)
    start = np.zeros((x.shape[1] + 1, len(LABELS)), np.float32)
    weights = _fit(x, np.array(labels), np.ones(len(x)), start, _spreads(deviations, *_STARTER_SPREAD))
    weights[-1, LABELS.index("neutral")] += _NEUTRAL_BIAS
    return weights, deviations


def _spreads(deviations: Vectors, signal: float, dimension: float, intercept: float) -> Vectors:
    return np.concatenate([signal / deviations, np.full(DIMENSIONS, dimension), [intercept]])


def _fit(
    x: Vectors, y: Indices, importance: NDArray[np.float64], start: Weights, spreads: Vectors, words: int = 0
) -> Weights:
    """Multinomial logistic regression with a Gaussian prior around `start`, by Böhning's fixed bound on the Hessian."""
    mass = np.bincount(y, importance, len(LABELS)) + 1
    importance = importance * ((mass.mean() / mass) ** _BALANCING)[y]  # A rare label counts for more.
    centre = np.average(x, axis=0, weights=importance)
    centre[:words] = 0  # Centred, a word would also speak by its absence.
    z = np.column_stack([x - centre, np.ones(len(x))]) * spreads
    offset, truth = _scores(x, start), np.eye(len(LABELS))[y]
    step = np.linalg.inv((z.T * importance) @ z / 2 + np.eye(z.shape[1]))
    change = np.zeros(start.shape)
    for _ in range(_STEPS):
        change -= step @ (z.T @ ((softmax(offset + z @ change) - truth) * importance[:, None]) + change)
    change *= spreads[:, None]
    change[-1] -= centre @ change[:-1]
    return (start + change).astype(np.float32)


def _scores(x: Vectors, weights: Weights) -> Vectors:
    return x @ weights[:-1] + weights[-1]


def softmax(scores: NDArray[np.floating]) -> NDArray[Any]:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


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
