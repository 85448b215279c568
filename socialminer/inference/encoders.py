"""The encoders that topics are found with: the built-in one, and an ONNX sentence model where one is named."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from socialminer.inference.static import encode_words
from socialminer.mining.text.embedding import Encoders, Vectors


def load_encoders(sentence_model: str = "") -> Encoders:
    """`sentence_model` is a hub name or a folder. Each model is read when it is first used."""
    return Encoders(encode_words, partial(encode_sentences, model=sentence_model) if sentence_model else None)


def encode_sentences(texts: Sequence[str], model: str) -> Vectors:
    """The mean of each text's token states; zeros for an empty text."""
    from socialminer.inference.onnx_model import load_onnx_model  # Most domains need no tokenizer library.

    vectors = None
    for positions, states in load_onnx_model(model).run(texts or [""]):
        pooled = states.mean(axis=1) if states.ndim == 3 else states
        if vectors is None:
            vectors = np.zeros((max(len(texts), 1), pooled.shape[1]), np.float32)
        vectors[positions] = pooled
    assert vectors is not None
    return vectors[: len(texts)] * np.array([bool(text.strip()) for text in texts], np.float32)[:, None]
