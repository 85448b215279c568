"""Non-negative PARAFAC under a Poisson likelihood (Chi and Kolda, "On tensors, sparsity, and nonnegative
factorizations"), fitted by expectation maximisation.

Least squares pays for every empty cell that a factor spans. Nearly all cells are empty, so its factors shrink to one
busy author or one long thread. Here a factor pays only for its total, and can cover a whole discussion.
"""

import numpy as np
from scipy import sparse

from socialminer.mining.conversations.tensor import Factors, Floats, Tensor, divide, product, row_of_cells
from socialminer.mining.conversations.tuning import DEFAULTS, ThemeSettings

_CHUNK = 8192  # Cells at a time, to stay in the processor's cache.
_FLOOR = 1e-9  # Keeps every entry able to grow again, and products clear of subnormal numbers.


def poisson_parafac(tensor: Tensor, terms: Floats, settings: ThemeSettings = DEFAULTS.themes) -> Factors:
    """Fit all modes from a (terms, rank) start.

    One more factor, whose terms are fixed at their overall shares, takes the everyday words. It is no theme, and is
    left out of the result.
    """
    values = tensor.values
    explained, terms = _settle(values, terms, settings.word_rounds)
    for _ in range(settings.rounds):
        modes = [_shares(by @ explained) for by in tensor.groupings]
        rows = explained.sum(axis=0) * product([mode[key] for mode, key in zip(modes, tensor.keys, strict=True)])
        ratios = _ratios(values, rows, terms)
        before, explained = explained, rows * (ratios @ terms)
        terms[:, :-1] = _shares(terms * (ratios.T @ rows))[:, :-1]
    modes = [*(_shares(by @ explained) for by in tensor.groupings), terms * explained.sum(axis=0)]
    moved = np.abs(explained - before).sum() / (2 * values.sum())
    return Factors.arranged([mode[:, :-1] for mode in modes], converged=bool(moved < settings.tolerance))


def explain(values: sparse.csr_array, factors: Factors, rounds: int) -> Floats:
    """(rows, rank): how much of each row's weight the factors' terms account for, beside the everyday words."""
    return _settle(values, factors.modes[-1], rounds)[0][:, :-1]


def _settle(values: sparse.csr_array, terms: Floats, rounds: int) -> tuple[Floats, Floats]:
    """Add the everyday factor to the terms, and share out each row among them by its words alone."""
    terms = _shares(np.column_stack([terms, values.sum(axis=0)]).astype(np.float32))
    rows = np.ones((values.shape[0], terms.shape[1]), np.float32)
    for _ in range(rounds):
        rows *= _ratios(values, rows, terms) @ terms
    return rows, terms


def _shares(columns: Floats) -> Floats:
    return divide(columns, columns.sum(axis=0)) + _FLOOR


def _ratios(values: sparse.csr_array, rows: Floats, terms: Floats) -> sparse.csr_array:
    """Each cell over what the model expects there."""
    row = row_of_cells(values)
    model = np.empty(values.nnz, np.float32)
    for first in range(0, values.nnz, _CHUNK):
        part = slice(first, first + _CHUNK)
        np.einsum("ir,ir->i", rows.take(row[part], axis=0), terms.take(values.indices[part], axis=0), out=model[part])
    return sparse.csr_array((values.data / np.maximum(model, 1e-30), values.indices, values.indptr), values.shape)
