"""Distil the static embeddings that ship in socialminer/inference/weights: python -m training.distil DATA_FOLDER

A teacher reads each word, or part of a word, by itself. The result gives that piece its direction, and together with
the piece's rarity, its length. English comes from the English teacher, and all else from the multilingual one.
"""

import argparse
import gzip
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import orthogonal_procrustes

from socialminer.inference.static import DIMENSIONS, INSIDE, LEVELS, PIECES, ROW, SPARE_ROWS, VECTORS
from socialminer.mining.text.embedding import Vectors, unit_rows
from training.teachers import ENGLISH, MULTILINGUAL
from training.vocabulary import Piece, english_pieces, english_words, multilingual_pieces, script_of

TYPICAL_FREQUENCY, LEAST_FREQUENCY = 1e-5, 1e-6  # A word of the first has length 1. Counts say little below the second.
INSIDE_LENGTH, PUNCTUATION_LENGTH, SPARE_LENGTH = 0.7, 0.05, 0.5
STEP = 0.335  # In standard deviations: the spacing at which 16 even levels lose least of a normal variable.
SHORTEST_ANCHOR = 4  # Shorter words are often different words in different languages.


def directions(pieces: dict[str, Piece], states: Vectors) -> Vectors:
    """Whitened, so that unrelated words are at right angles and no broad theme outweighs the rest."""
    centred = unit_rows(states)
    scripts = np.array([script_of(text[-1]) for text in pieces])
    for script in np.unique(scripts):  # Being Chinese, or being a number, is not a meaning.
        centred[scripts == script] -= centred[scripts == script].mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred / len(centred))
    return unit_rows(centred @ (axes / np.sqrt(variances.clip(1e-12)))[:, -DIMENSIONS:])


def lengths(pieces: dict[str, Piece], states: Vectors, power: float) -> Vectors:
    """Rare words count for more. So do those with a long state: a teacher's are longest for names and subjects."""
    frequencies = np.array([max(piece.frequency, LEAST_FREQUENCY) for piece in pieces.values()])
    rarity = np.log(frequencies) / np.log(TYPICAL_FREQUENCY)
    rarity[[text.startswith(INSIDE) for text in pieces]] = INSIDE_LENGTH
    rarity[[text.isascii() and not text[-1].isalnum() for text in pieces]] = PUNCTUATION_LENGTH
    norms = np.linalg.norm(states, axis=1)
    return (rarity * (norms / np.median(norms)) ** power).astype(np.float32)


def joined(english: dict[str, NDArray], others: dict[str, NDArray]) -> dict[str, NDArray]:
    """One space: the other languages are turned so that the words which both teachers have lie together."""
    anchors = [text for text in english if text in others and text.isalpha() and len(text) >= SHORTEST_ANCHOR]
    rotation, _ = orthogonal_procrustes(*(np.array([side[text] for text in anchors]) for side in (others, english)))
    return dict(zip(others, np.array(list(others.values())) @ rotation, strict=True)) | english


def quantised(vectors: Vectors) -> NDArray[np.void]:
    """Four bits for each coordinate."""
    steps = STEP * np.linalg.norm(vectors, axis=1) / np.sqrt(DIMENSIONS)
    codes = np.rint(vectors / steps[:, None] - LEVELS[0]).clip(0, len(LEVELS) - 1).astype(np.uint8)
    rows = np.empty(len(vectors), ROW)
    rows["scale"], rows["codes"] = steps, codes[:, ::2] << 4 | codes[:, 1::2]
    return rows


def save(vectors: dict[str, NDArray]) -> None:
    pieces = sorted(vectors)
    spare = SPARE_LENGTH * unit_rows(np.random.default_rng(0).standard_normal((SPARE_ROWS, DIMENSIONS), np.float32))
    PIECES.parent.mkdir(exist_ok=True)
    PIECES.write_bytes(gzip.compress("\n".join(pieces).encode(), mtime=0))
    np.save(VECTORS, quantised(np.array([*map(vectors.get, pieces), *spare])))
    print(f"{len(pieces):,} pieces in {(PIECES.stat().st_size + VECTORS.stat().st_size) / 1e6:.1f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--cache", type=Path, default=Path("build"), help="keeps the teachers' results (default: build)"
    )
    args = parser.parse_args()
    args.cache.mkdir(parents=True, exist_ok=True)
    sides = []
    for teacher, pieces, power in (
        (ENGLISH, english_pieces(english_words(args.data)), 2),
        (MULTILINGUAL, multilingual_pieces(), 1),
    ):
        states = teacher.read([piece.tokens for piece in pieces.values()], args.cache)
        sides.append(
            dict(zip(pieces, directions(pieces, states) * lengths(pieces, states, power)[:, None], strict=True))
        )
    save(joined(*sides))


if __name__ == "__main__":
    main()
