"""Embeddings from an ONNX sentence model."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from socialminer.mining.text.onnx_model import load_onnx_model


def embed_sentences(texts: Sequence[str], name: str) -> NDArray[np.float32]:
    """The mean of each text's token states; zeros for an empty text."""
    vectors = None
    for positions, states in load_onnx_model(name).run(texts or [""]):
        pooled = states.mean(axis=1) if states.ndim == 3 else states
        if vectors is None:
            vectors = np.zeros((max(len(texts), 1), pooled.shape[1]), np.float32)
        vectors[positions] = pooled
    assert vectors is not None
    return vectors[: len(texts)] * np.array([bool(text.strip()) for text in texts], np.float32)[:, None]
