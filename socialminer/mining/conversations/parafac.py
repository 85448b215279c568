"""Two ways to factorise a sparse tensor: alternating least squares, and a Poisson likelihood.

Least squares pays for every empty cell that a factor spans. Nearly all cells are empty, so its factors shrink to one
busy author or one long thread. Here a factor pays only for its total, and can cover a whole discussion.
"""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from itertools import pairwise

import numpy as np
from scipy import sparse

from socialminer.mining.conversations.tensor import Factors, Floats, Tensor, divide, product, row_of_cells, unit
from socialminer.mining.conversations.tuning import DEFAULTS, ClassicSettings, ThemeSettings

# Products of smaller entries would be subnormal numbers, which some processors multiply a hundred times slower.
NEGLIGIBLE = 1e-10
CELLS_PER_THREAD = 200_000  # Below this, handing over to a thread costs more than it saves.

_CHUNK = 8192  # Cells at a time, to stay in the processor's cache.
_FLOOR = 1e-9  # Keeps every entry able to grow again, and products clear of subnormal numbers.


def random_start(shape: Sequence[int], rank: int, seed: int = 0) -> list[Floats]:
    generator = np.random.default_rng(seed)
    return [generator.random((size, rank), dtype=np.float32) for size in shape]


def best_parafac(tensor: Tensor, rank: int, starts: int, settings: ClassicSettings = DEFAULTS.classic) -> Factors:
    """The best fit among several random starts, since one often ends in a local minimum."""
    fits = (parafac(tensor, random_start(tensor.shape, rank, seed), settings) for seed in range(starts))
    return max(fits, key=lambda factors: factors.fit)


def parafac(
    tensor: Tensor, start: Sequence[Floats], settings: ClassicSettings = DEFAULTS.classic, *, threads: int = 0
) -> Factors:
    """Improve `start`, one (length, rank) matrix for each mode, until the fit gains less than the tolerance."""
    threads = threads or min(os.cpu_count() or 1, 8, 1 + tensor.values.nnz // CELLS_PER_THREAD)
    modes = [np.ascontiguousarray(unit(mode, axis=0), dtype=np.float32) for mode in start]
    grams = [_gram(mode) for mode in modes]
    squared_norm = np.einsum("i,i", tensor.values.data, tensor.values.data, dtype=np.float64)
    parts = [_targets(part, modes) for part in _split(tensor, threads)]
    fit = -np.inf
    with ThreadPoolExecutor(threads) as pool:  # NumPy and SciPy release the interpreter's lock.
        for _ in range(settings.iterations):
            for n in range(len(modes)):
                target = reduce(np.add, (pool.map if threads > 1 else map)(next, parts))
                # The terms, solved last, keep the scale.
                modes[n], grams[n] = _solve(target, grams[:n] + grams[n + 1 :], normalise=n < len(modes) - 1)
            # At a least-squares solution the residual is orthogonal to the model.
            before, fit = fit, 1 - np.sqrt(max(1 - product(grams).sum() / squared_norm, 0))
            if converged := abs(fit - before) < settings.tolerance:
                break
    return Factors.arranged(_point_upwards(modes), float(fit), converged=bool(converged))


def _split(tensor: Tensor, count: int) -> list[Tensor]:
    """Deal the rows into parts of equal work. Within each, rows of one length adjoin, so that branches predict well."""
    order = np.argsort(np.diff(tensor.values.indptr).astype(np.uint16), kind="stable")
    shares = [order[n::count] for n in range(count)]
    return [Tensor(tuple(key[rows] for key in tensor.keys), tensor.sizes, tensor.values[rows]) for rows in shares]


def _targets(tensor: Tensor, modes: list[Floats]) -> Iterator[Floats]:
    """For each mode in turn, without end: the tensor times the Khatri-Rao product of the other modes.

    The caller replaces that mode in `modes` before asking again. A round reads the cells twice, whatever the number
    of modes, and works in place, since a fresh row-sized array costs more than the arithmetic on it.
    """
    rows = [mode.take(key, axis=0) for mode, key in zip(modes, tensor.keys, strict=False)]
    solved = rows[0]  # The product of the modes that this round has replaced.
    while True:
        unsolved = [*rows[1:], tensor.values @ modes[-1]]
        for later, earlier in pairwise(reversed(unsolved)):
            earlier *= later
        for n, others in enumerate(unsolved):
            if n:
                others *= solved
            yield tensor.groupings[n] @ others
            modes[n].take(tensor.keys[n], axis=0, out=rows[n], mode="clip")  # The default mode copies `out` first.
            if n:
                solved *= rows[n]
        yield tensor.values.T @ solved


def _solve(target: Floats, grams: Sequence[Floats], *, normalise: bool) -> tuple[Floats, Floats]:
    """The least-squares mode, given the Gram matrices of the others, and its own Gram matrix."""
    mode = target @ np.linalg.pinv(product(grams), rcond=1e-6, hermitian=True).astype(np.float32)
    if normalise:
        mode /= np.maximum(np.sqrt(np.einsum("ir,ir->r", mode, mode)), NEGLIGIBLE)
    mode *= np.abs(mode) > NEGLIGIBLE
    return mode, _gram(mode)


def _gram(mode: Floats) -> Floats:
    return (mode.T @ mode).astype(np.float64)


def _point_upwards(modes: Sequence[Floats]) -> list[Floats]:
    """Flip columns so that their largest entries are positive. The periods take whatever sign is left over."""
    signs = [np.where(mode.max(axis=0) >= -mode.min(axis=0), 1, -1).astype(np.float32) for mode in modes]
    signs[-2] = product(signs[:-2] + signs[-1:])
    return [mode * sign for mode, sign in zip(modes, signs, strict=True)]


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
