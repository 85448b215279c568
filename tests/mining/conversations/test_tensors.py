"""The sparse arithmetic, against the same sums written out densely."""

from functools import reduce
from math import log

import numpy as np
import pytest
from scipy import sparse

from socialminer.mining.conversations.analysis import tensor_query
from socialminer.mining.conversations.fitting import excess_weights, pivoted_weights, shuffle_words
from socialminer.mining.conversations.parafac import best_parafac, parafac, poisson_parafac, random_start
from socialminer.mining.conversations.tensor import Factors, Tensor
from socialminer.mining.conversations.tuning import ClassicSettings

SHAPES = [(6, 5, 9), (5, 4, 3, 8)]


def from_dense(dense):
    keys = np.unravel_index(np.arange(dense[..., 0].size), dense.shape[:-1])
    return Tensor.from_rows(keys, dense.shape[:-1], sparse.csr_array(dense.reshape(-1, dense.shape[-1]), dtype="f"))


def rank_ones(modes):
    return np.array([reduce(np.multiply.outer, columns) for columns in zip(*(m.T for m in modes), strict=True)])


def written_out(factors):
    return np.tensordot(factors.weights, rank_ones(factors.modes), 1)


def scattered(shape, seed=0):
    generator = np.random.default_rng(seed)
    return generator.random(shape) * (generator.random(shape) < 0.4)


def textbook_als(dense, modes, iterations):
    modes = [mode.astype(float) for mode in modes]
    for n in [*range(dense.ndim)] * iterations:
        others = rank_ones(modes[:n] + modes[n + 1 :]).reshape(modes[0].shape[1], -1)
        modes[n] = np.linalg.lstsq(others.T, np.moveaxis(dense, n, 0).reshape(dense.shape[n], -1).T)[0].T
    return rank_ones(modes).sum(axis=0)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("shape", SHAPES)
def test_als_takes_the_textbook_steps(shape, threads):
    dense, start = scattered(shape), random_start(shape, 3)
    factors = parafac(from_dense(dense), start, ClassicSettings(iterations=8, tolerance=0), threads=threads)
    expected = textbook_als(dense, start, 8)
    assert written_out(factors) == pytest.approx(expected, abs=1e-3)
    assert factors.fit == pytest.approx(1 - np.linalg.norm(dense - expected) / np.linalg.norm(dense), abs=1e-4)


@pytest.mark.parametrize("shape", SHAPES)
def test_als_recovers_planted_factors_with_their_signs(shape):
    planted = Factors.arranged([scattered((size, 2), size) + np.eye(size, 2) for size in shape])
    found = best_parafac(from_dense(written_out(planted)), 2, starts=3)
    for ours, theirs in zip(found.modes, planted.modes, strict=True):
        assert ours == pytest.approx(theirs, abs=0.02)


def test_rows_with_the_same_keys_are_added_up():
    keys = [np.array([1, 0, 1]), np.array([2, 2, 2])]
    tensor = Tensor.from_rows(keys, (2, 3), sparse.csr_array(np.array([[1, 0], [0, 5], [2, 1]], "f")))
    assert [key.tolist() for key in tensor.keys] == [[0, 1], [2, 2]]
    assert tensor.values.toarray().tolist() == [[0, 5], [3, 1]]


def test_the_tensor_query_solves_equation_13():
    shape = SHAPES[1]
    factors = Factors.arranged(random_start(shape, 3))
    rows = from_dense(scattered(shape))
    conversation = rows.keys[2] % 2
    design = rank_ones(factors.modes).reshape(3, -1).T
    for n, coefficients in enumerate(tensor_query(rows, conversation, 2, factors)):
        cells = rows.values.toarray() * (conversation == n)[:, None]
        assert coefficients == pytest.approx(np.linalg.lstsq(design, cells.ravel())[0], abs=1e-3)


def test_poisson_factors_span_a_discussion_that_leaves_most_cells_empty():
    dense = np.zeros((20, 10, 6))
    for author in range(20):
        dense[author, author % 10, slice(0, 3) if author < 10 else slice(3, 6)] = 4
    factors = poisson_parafac(from_dense(dense), np.repeat(np.eye(2), 3, axis=0) + 0.05)
    assert all((mode >= 0).all() for mode in factors.modes)
    groups = {tuple(np.flatnonzero(column > 0.25)) for column in factors.modes[0].T}
    assert groups == {tuple(range(10)), tuple(range(10, 20))}


def test_equation_9():
    counts = sparse.csr_array(np.array([[3, 1, 0], [0, 2, 0], [0, 0, 1], [0, 0, 0]], "f"))
    weights = pivoted_weights(counts, documents=np.arange(3)).toarray()
    assert weights[0, 0] == pytest.approx((1 + log(3)) / (1 + log(2)) * log(3) / (0.8 + 0.2 * 2 / (4 / 3)))
    assert weights[1, 1] == pytest.approx(log(3 / 2) / (0.8 + 0.2 / (4 / 3)))


def test_only_words_used_beyond_chance_have_weight():
    counts = np.full((30, 10), 5, "f")
    counts[0, 3] = 40
    counts[1] *= 20  # Much, but of nothing in particular.
    assert np.argwhere(excess_weights(sparse.csr_array(counts), [np.arange(30)]).toarray()).tolist() == [[0, 3]]


def test_shuffling_keeps_lengths_and_word_totals():
    counts = sparse.csr_array(np.round(9 * scattered((8, 12))), dtype="f")
    shuffled = shuffle_words(counts)
    assert (shuffled != counts).nnz
    for axis in (0, 1):
        assert shuffled.sum(axis=axis).tolist() == counts.sum(axis=axis).tolist()
