"""Texts as vectors whose dot product tells how alike they are in meaning. The models are in `socialminer.inference`."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


class Encoder(Hashable, Protocol):
    def __call__(self, texts: Sequence[str], /) -> Vectors:
        """A row for each text, which depends on that text alone. It is zeros for an empty text."""


class Encoders(NamedTuple):
    words: Encoder  # Static: a telling word has a vector of about length 1, and a function word a short one.
    sentences: Encoder | None = None  # Reads whole headlines, as a second opinion.


def unit_rows(vectors: Vectors) -> Vectors:
    """Scale each row to length 1; a row of zeros stays so."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return vectors / np.where(lengths > 1e-5, lengths, np.inf).astype(np.float32)[:, None]
