"""Sparse tensors whose last mode is terms, and their factors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, reduce

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]

MOST_DAYS = 120
MOST_WEEKS = 130


@dataclass(frozen=True)
class Periods:
    grain: str
    starts: list[date]  # Of the periods that hold a message.
    of_message: Ints  # Undated messages share one more period, which is never shown.

    @property
    def size(self) -> int:
        return len(self.starts) + 1


def grouping(groups: Ints, count: int) -> sparse.csc_array:
    """The (count, len(groups)) matrix whose product with another sums that one's rows by group."""
    size = len(groups)
    pointers = np.arange(size + 1, dtype=np.int32)
    return sparse.csc_array((np.ones(size, np.float32), groups.astype(np.int32), pointers), shape=(count, size))


def row_of_cells(matrix: sparse.csr_array) -> Ints:
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def with_values(matrix: sparse.csr_array, values: Floats) -> sparse.csr_array:
    """A matrix with the same cells and other values. Cells that became zero are gone."""
    result = sparse.csr_array((values.astype(np.float32), matrix.indices, matrix.indptr), matrix.shape, copy=True)
    result.eliminate_zeros()
    return result


def scale_rows(matrix: sparse.csr_array, scales: Floats) -> sparse.csr_array:
    return with_values(matrix, matrix.data * np.repeat(scales, np.diff(matrix.indptr)))


def row_norms(matrix: sparse.csr_array) -> Floats:
    return np.sqrt(matrix.power(2).sum(axis=1))


def divide(numerator: Floats, denominator: Floats) -> Floats:
    """Division in which an empty row or column stays empty."""
    return numerator / np.where(denominator == 0, 1, denominator)


def unit(vectors: Floats, axis: int = 1) -> Floats:
    return divide(vectors, np.linalg.norm(vectors, axis=axis, keepdims=True))


def product(arrays: Sequence[Floats]) -> Floats:
    return reduce(np.multiply, arrays)


@dataclass(frozen=True)
class Tensor:
    """One matrix row for each distinct (author, period) or (author, recipient, period), one column for each term.

    The cells of a row share all their indices but the term, so the work on a cell is left to one sparse product,
    and the other modes cost only as much as there are rows.
    """

    keys: tuple[Ints, ...]  # For each mode but the last, the index of every row.
    sizes: tuple[int, ...]  # The lengths of those modes.
    values: sparse.csr_array

    @classmethod
    def from_rows(cls, keys: Sequence[Ints], sizes: Sequence[int], values: sparse.csr_array) -> "Tensor":
        """Add up the rows that have the same keys."""
        distinct, row = np.unique(np.ravel_multi_index(tuple(keys), tuple(sizes)), return_inverse=True)
        summed = grouping(row, len(distinct)).tocsr() @ values
        summed.sort_indices()
        return cls(np.unravel_index(distinct, tuple(sizes)), tuple(sizes), summed)

    @property
    def shape(self) -> tuple[int, ...]:
        return (*self.sizes, self.values.shape[1])

    @cached_property
    def groupings(self) -> list[sparse.csc_array]:
        return [grouping(key, size) for key, size in zip(self.keys, self.sizes, strict=True)]

    def holding(self, values: sparse.csr_array) -> "Tensor":
        return replace(self, values=values)


@dataclass(frozen=True)
class Factors:
    """The model sum_r weights[r] * (outer product of column r of every mode). Columns have length one."""

    weights: Floats
    modes: tuple[Floats, ...]  # Each (length of the mode, rank); terms come last.
    fit: float = 0.0  # One less the relative error, for least squares.
    converged: bool = True

    @classmethod
    def arranged(cls, modes: Sequence[Floats], fit: float = 0.0, *, converged: bool = True) -> "Factors":
        """Move the scale of the columns into the weights, and put the strongest factor first."""
        weights = product([np.linalg.norm(mode, axis=0) for mode in modes])
        order = np.argsort(-weights, kind="stable")
        return cls(weights[order], tuple(unit(mode, axis=0)[:, order] for mode in modes), fit, converged)

    @property
    def rank(self) -> int:
        return len(self.weights)

    def at(self, keys: Sequence[Ints]) -> Floats:
        """(rows, rank): the product of every mode but the terms, at the given indices."""
        return product([mode[key] for mode, key in zip(self.modes[:-1], keys, strict=True)])

    def only(self, columns: Sequence[int] | Ints) -> "Factors":
        return replace(self, weights=self.weights[columns], modes=tuple(mode[:, columns] for mode in self.modes))


def suitable_grain(days: Sequence[date | None]) -> str:
    known = sorted(day for day in days if day)
    outliers = len(known) // 100  # A few wrong dates must not turn a fortnight into one month.
    span = (known[-1 - outliers] - known[outliers]).days if known else 0
    return "day" if span < MOST_DAYS else "week" if span < 7 * MOST_WEEKS else "month"


def split_time(days: Sequence[date | None], grain: str) -> Periods:
    dates = np.array(days, "datetime64[D]")
    if grain == "week":
        dates[~np.isnat(dates)] = np.busday_offset(dates[~np.isnat(dates)], 0, roll="backward", weekmask="Mon")
    elif grain == "month":
        dates = dates.astype("datetime64[M]").astype(dates.dtype)
    starts = np.unique(dates[~np.isnat(dates)])
    return Periods(grain, starts.tolist(), np.searchsorted(starts, dates))  # Not-a-time sorts last.
