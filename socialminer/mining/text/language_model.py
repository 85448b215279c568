"""py3langid's model, applied to many texts at once. Its own `classify` walks one text at a time, byte by byte."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from py3langid.langid import MODEL_FILE, LanguageIdentifier
from scipy import sparse


@dataclass(frozen=True, slots=True)
class _Model:
    """An automaton that spots byte n-grams, and a naive Bayes classifier on them."""

    moves: NDArray[np.unsignedinteger]  # (rows, 256): the next state.
    row_of: NDArray[np.unsignedinteger]  # For each state.
    feature_of: NDArray[np.int32]  # For each state, or -1.
    weights: NDArray[np.float16]  # (features, classes)
    priors: NDArray[np.float32]
    languages: list[str]
    language_of: NDArray[np.bool_]  # (classes, languages): a language written in two scripts has two classes.


def likeliest(texts: Sequence[str]) -> list[tuple[str, float]]:
    """Each text's language, as an ISO 639-1 code, and its probability."""
    if not texts:
        return []
    model = _model()
    encoded = [unicodedata.normalize("NFC", text).encode(errors="surrogatepass") for text in texts]
    lengths = np.array([len(text) for text in encoded])
    rows, features = _features(model, encoded, lengths)
    used, columns = np.unique(features, return_inverse=True)
    counts = sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), (len(texts), len(used)))

    scores = counts.log1p() @ model.weights[used].astype(np.float32) + model.priors
    scores[np.diff(counts.indptr) == 0] = 0
    scores[:, ~model.language_of.any(axis=1)] = -np.inf
    scores /= np.sqrt(np.maximum(lengths, 1))[:, None]
    chances = np.exp(scores - scores.max(axis=1, keepdims=True)) @ model.language_of
    shares = chances.max(axis=1) / chances.sum(axis=1)
    return [(model.languages[best], share) for best, share in zip(chances.argmax(axis=1), shares.tolist(), strict=True)]


def _features(model: _Model, encoded: list[bytes], lengths: NDArray) -> tuple[NDArray[np.intp], NDArray[np.int32]]:
    """The text and the feature of every occurrence. All texts take each step together, until they end."""
    letters = np.frombuffer(b"".join(encoded), np.uint8)
    longest_first = np.argsort(-lengths)
    starts = (np.cumsum(lengths) - lengths)[longest_first]
    states, reached = np.zeros(len(encoded), np.intp), np.empty(len(letters), np.intp)
    for step, unfinished in enumerate(len(encoded) - np.cumsum(np.bincount(lengths))[:-1]):
        places = starts[:unfinished] + step
        reached[places] = states = model.moves[model.row_of[states[:unfinished]], letters[places]]
    features = model.feature_of[reached]
    return np.repeat(np.arange(len(encoded)), lengths)[features >= 0], features[features >= 0]


@cache
def _model() -> _Model:
    source = LanguageIdentifier.from_model_file(MODEL_FILE)
    # Dialects and creoles have three-letter codes, and would split the vote with their parent language.
    languages = [code for code in source.labels if len(code) == 2]
    return _Model(
        np.asarray(source.tk_nextmove).reshape(-1, 256),
        np.asarray(source.tk_row),
        np.array(source.tk_output, np.int32),
        source.nb_ptc,
        source.nb_pc,
        languages,
        np.array(source.nb_classes)[:, None] == np.array(languages),
    )
