"""The usual level of each day in a series of counts, and the days that stand out from it.

A day is judged against the eight weeks before it, so new days do not change old verdicts once a series is that long.
Counts are taken as negative binomial: Poisson noise, which rules small counts, around a level that itself varies.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc

Floats = NDArray[np.float64]

REFERENCE_DAYS = 56
RECENT_DAYS = 21  # A new level that holds for over half of these becomes the usual one.
HALF_LIFE_DAYS = 14
MIN_REFERENCE_DAYS = 4
CHANCE = 0.007  # A day stands out when an ordinary one would reach its count less often than this.
LENIENT_CHANCE = 0.03  # The same for a day next to a peak, or one of a large ratio, as small counts allow no more.
LARGE_RATIO = 2.4
MIN_RATIO = 1.5
MIN_COUNT = 6
# However erratic a large series is, about three times its usual level stands out. This is a variance of ratios.
MAX_SPREAD = 0.25


@dataclass(frozen=True, slots=True)
class Surge:
    first: int  # Positions in the series, both included.
    last: int
    count: int
    usual: float


@dataclass(frozen=True, slots=True)
class SeriesReading:
    usual: tuple[float | None, ...]  # For a whole day; None where too little is known.
    surges: tuple[Surge, ...]


def read_series(
    counts: Sequence[int | None],
    *,
    since: int = 0,
    until: int | None = None,
    today: int = -1,
    elapsed: float = 1.0,
    short: Sequence[int] = (),
) -> SeriesReading:
    """Judge consecutive days from position `since` to before `until`. None is a day that nothing covered.

    Of the day at position `today`, only the share `elapsed` has passed. Neither it nor the days at `short`,
    which were collected only in part, set the usual level.
    """
    series = np.array([np.nan if count is None else count for count in counts], dtype=np.float64)
    known = ~np.isnan(series)
    known[list(short)] = False
    share = np.ones(len(series))
    if 0 <= today < len(series):
        known[today] = False
        share[today] = min(1.0, elapsed + 0.25)  # Posting is uneven, so allow for a busy morning.
    judged = since + np.flatnonzero(~np.isnan(series[since:until]))
    if known.sum() <= MIN_REFERENCE_DAYS or not len(judged):
        return SeriesReading((None,) * len(series), ())

    usual, spread = np.full(len(series), np.nan), np.ones(len(series))
    usual[judged], spread[judged] = _usual_levels(series, np.flatnonzero(known), judged)
    levels = tuple(None if np.isnan(level) else float(level) for level in usual)
    return SeriesReading(levels, _surges(series, usual * share, spread))


def _reference_days(known: NDArray[np.intp], days: NDArray[np.intp], length: int) -> NDArray[np.intp]:
    """For each day, the known days before it, nearest first; early days borrow later ones. -1 fills, (days, length)."""
    before = np.searchsorted(known, days)[:, None]
    step = np.arange(length)[None, :]
    ranks = np.where(step < before, before - 1 - step, step + np.isin(days, known)[:, None])
    return np.where(ranks < len(known), known[np.minimum(ranks, len(known) - 1)], -1)


def _usual_levels(series: Floats, known: NDArray[np.intp], days: NDArray[np.intp]) -> tuple[Floats, Floats]:
    """The expected count of each day, and the variance of its true level as a ratio to that."""
    reference = _reference_days(known, days, REFERENCE_DAYS)
    present = reference >= 0
    counts = np.where(present, series[reference], 0.0)
    weekday = (reference - days[:, None]) % 7  # 0 is the weekday of the day being judged.
    recency = 0.5 ** (np.arange(REFERENCE_DAYS) / HALF_LIFE_DAYS)

    # Medians first, so that earlier peaks can be told apart and left out of the means.
    factors = _median_factors(counts, present, weekday)
    level = _median((counts + 0.3) / factors, present & (np.arange(REFERENCE_DAYS) < RECENT_DAYS))
    fitted = level * factors
    spread = np.clip((1.48 * _median(np.abs(counts - fitted) / fitted, present)) ** 2 - 1 / level, 0.02, MAX_SPREAD)
    for _ in range(2):
        chance = _chance_of_at_least(counts, fitted, spread)
        kept = present & (chance > 0.001) & (_chance_of_at_least(counts + 1, fitted, spread) < 0.9999)
        kept &= (counts < np.maximum(3 * fitted, 2 * MIN_COUNT)) | (chance > CHANCE)
        kept |= present & (kept.sum(axis=1, keepdims=True) < 3)
        by_weekday = _mean_factors(counts, kept, weekday)
        factors = np.take_along_axis(by_weekday, weekday, axis=1)
        level = _total(kept * recency * counts + 0.002) / _total(kept * recency * factors)
        fitted = level * factors
        freedom = np.maximum(_total(kept) - 1 - np.minimum(6, _total(kept) / 7), 1) / _total(kept)
        excess = _total(kept * ((counts - fitted) ** 2 / freedom - fitted)) / _total(kept * fitted**2)
        spread = np.clip(excess, 0.005, MAX_SPREAD)

    usual = level[:, 0] * by_weekday[:, 0]
    # The level is itself an estimate, from about this many days.
    evidence = np.maximum(_total(kept)[:, 0] / 4, 2)
    doubt = (spread[:, 0] + 1 / np.maximum(usual, 0.5)) / evidence
    return usual, np.minimum(spread[:, 0], MAX_SPREAD - np.minimum(doubt, 0.05)) + doubt


def _median_factors(counts: Floats, present: NDArray[np.bool_], weekday: NDArray[np.intp]) -> Floats:
    """A rough weekday factor for each cell; 1 for a weekday seen under three times."""
    # Each count is set against its own week, or a change of level would pass for a weekly pattern.
    weekly = _median(counts.reshape(-1, 7), present.reshape(-1, 7)).repeat(7).reshape(counts.shape)
    ratios = (counts + 2) / (weekly + 2)
    factors = np.ones_like(counts)
    for day in range(7):
        cells = present & (weekday == day)
        # Of two in the middle, the one nearer 1: two peaks in four weeks are no pattern.
        middle = np.clip(1, -_median(-ratios, cells), _median(ratios, cells))
        factors = np.where(cells & (_total(cells) >= 3), middle, factors)
    return factors


def _mean_factors(counts: Floats, kept: NDArray[np.bool_], weekday: NDArray[np.intp]) -> Floats:
    """Each weekday's share of the mean, (days, 7), drawn towards 1 as far as noise could explain the differences."""
    cells = kept[:, :, None] & (weekday[:, :, None] == np.arange(7))
    seen = cells.sum(axis=1)
    mean = np.maximum(_total(kept * counts) / _total(kept), 1e-3)
    raw = np.where(seen > 0, (cells * counts[:, :, None]).sum(axis=1) / np.maximum(seen, 1) / mean, 1.0)
    scatter = _total(kept * (counts / mean - np.take_along_axis(raw, weekday, axis=1)) ** 2)
    freedom = _total(kept) - _total(seen > 0)
    noise = (scatter + 0.1 + 1 / mean) / (freedom + 1) / np.maximum(seen, 0.5)
    signal = np.maximum(((raw - 1) ** 2 - noise).mean(axis=1, keepdims=True), 0)
    return np.maximum(1 + (raw - 1) * signal / (signal + noise * np.clip(raw, 0.3, 1)), 0.01)


def _median(values: Floats, chosen: NDArray[np.bool_]) -> Floats:
    """Of each row's chosen cells, (rows, 1); the upper one of two in the middle, and infinite of none."""
    return np.take_along_axis(np.sort(np.where(chosen, values, np.inf), axis=1), _total(chosen) // 2, axis=1)


def _total(cells: NDArray) -> NDArray:
    return cells.sum(axis=1, keepdims=True)


def _chance_of_at_least(counts: Floats, mean: Floats, spread: Floats) -> Floats:
    tail = betainc(np.maximum(counts, 1e-9), 1 / spread, mean * spread / (1 + mean * spread))
    return np.where(counts > 0, tail, 1.0)


def _surges(series: Floats, expected: Floats, spread: Floats) -> tuple[Surge, ...]:
    """Stretches of raised days that hold at least one outstanding day."""
    chance = _chance_of_at_least(series, expected, spread)
    raised = (chance < LENIENT_CHANCE) & (series >= MIN_RATIO * expected) & (series >= MIN_COUNT)
    outstanding = (chance < CHANCE) | (series >= LARGE_RATIO * expected)
    edges = np.flatnonzero(np.diff(np.concatenate([[0], raised.astype(np.int8), [0]])))
    return tuple(
        Surge(int(first), int(stop - 1), int(series[first:stop].sum()), float(expected[first:stop].sum()))
        for first, stop in zip(edges[::2], edges[1::2], strict=True)
        if outstanding[first:stop].any()
    )
