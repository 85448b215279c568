"""Texts as vectors whose dot product tells how alike they are in meaning."""

from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from scipy import sparse
from tokenizers import Tokenizer
from tokenizers.models import Model

Vectors = NDArray[np.float32]

_MAX_CHARACTERS = 2000


def embed(texts: Sequence[str], model: str = "") -> Vectors:
    """One row of length 1 for each text, or of zeros for an empty one. Case matters to the built-in model.

    `model` is an ONNX sentence model's hub name or folder; empty means the built-in static embeddings.
    """
    texts = [text[:_MAX_CHARACTERS] for text in texts]
    if model:
        from socialminer.mining.text.sentence_model import embed_sentences

        return unit_rows(embed_sentences(texts, model))
    return unit_rows(token_sums(texts))


def token_sums(texts: Sequence[str]) -> Vectors:
    """The sum of each text's static token vectors. Telling words have long vectors, and function words short ones."""
    table = _static_model()[1]
    words = [text.split() for text in texts]
    tokens = list(map(_tokens, chain.from_iterable(words)))
    ends = np.cumsum([0, *map(len, tokens)])[np.cumsum([0, *map(len, words)])]
    columns = np.fromiter(chain.from_iterable(tokens), np.int32, ends[-1])
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, ends), (len(texts), len(table))) @ table


def unit_rows(vectors: Vectors) -> Vectors:
    """Scale each row to length 1; a row of zeros stays so."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return vectors / np.where(lengths > 1e-5, lengths, np.inf).astype(np.float32)[:, None]


@lru_cache(maxsize=200_000)
def _tokens(word: str) -> tuple[int, ...]:
    """No token spans a space, so each word need be cut up only once. "▁" is how the model marks a word's start."""
    return tuple([token.id for token in _static_model()[0].tokenize(f"▁{word}")])


@cache
def _static_model() -> tuple[Model, Vectors]:
    # Only WordLlama's two files are read: importing it takes half a second and reconfigures the root logger.
    spec = find_spec("wordllama")
    assert spec and spec.origin
    folder = Path(spec.origin).parent
    tokenizer = Tokenizer.from_file(str(folder / "tokenizers" / "l2_supercat_tokenizer_config.json"))
    table = load_file(folder / "weights" / "l2_supercat_256.safetensors")["embedding.weight"]
    return tokenizer.model, table.astype(np.float32)
