"""Planted peaks found, and false alarms, on simulated daily counts.

    python -m benchmarks.peaks

The baseline is the common rule: over the mean of the 28 days before by three standard deviations.
"""

import itertools
from collections.abc import Callable

import numpy as np

from socialminer.mining.peaks import read_series

DAYS = 182
LEVELS = (2, 5, 10, 30, 100, 1000)
WEEKS = ((1, 1, 1, 1, 1, 1, 1), (1.2, 1.25, 1.2, 1.2, 1.1, 0.55, 0.5))
DAILY_VARIATION = (0.0, 0.1, 0.2)  # Of the level itself, on top of the noise of counting.
GROWTH = (0.6, 1.0, 1.7)  # Over the whole series.
REPEATS = 6


def ours(counts: np.ndarray) -> np.ndarray:
    flagged = np.zeros(len(counts), dtype=bool)
    for surge in read_series(counts.tolist()).surges:
        flagged[surge.first : surge.last + 1] = True
    return flagged


def three_sigma(counts: np.ndarray) -> np.ndarray:
    pasts = (counts[max(0, day - 28) : day] for day in range(len(counts)))
    limits = [past.mean() + 3 * past.std() if len(past) > 6 else np.inf for past in pasts]
    return counts > np.array(limits)


def measure(detect: Callable[[np.ndarray], np.ndarray], level: int) -> tuple[float, float, float]:
    """Shares found of days set to three times the usual count and of days drawn at that rate; false alarms."""
    rng = np.random.default_rng(level)
    exact, drawn, alarms = [], [], []
    for week, variation, growth, _ in itertools.product(WEEKS, DAILY_VARIATION, GROWTH, range(REPEATS)):
        usual = level * np.resize(week, DAYS) * growth ** np.linspace(-0.5, 0.5, DAYS)
        rate = usual * (rng.gamma(variation**-2, variation**2, DAYS) if variation else 1)
        counts = rng.poisson(rate)
        planted = rng.choice(DAYS, 8, replace=False)
        counts[planted[:4]] = np.round(3 * usual[planted[:4]])
        counts[planted[4:]] = rng.poisson(3 * rate[planted[4:]])
        flagged = detect(counts)
        exact.extend(flagged[planted[:4]])
        drawn.extend(flagged[planted[4:]])
        alarms.extend(np.delete(flagged, planted))
    return float(np.mean(exact)), float(np.mean(drawn)), 100 * float(np.mean(alarms))


def main() -> None:
    print("| Usual level | Found, count × 3 | Found, rate × 3 | False alarms in 100 days | Baseline, the same three |")
    print("|---|---|---|---|---|")
    for level in LEVELS:
        cells = [
            [f"{a:.1%}", f"{b:.1%}", f"{c:.2f}"] for a, b, c in (measure(ours, level), measure(three_sigma, level))
        ]
        print(f"| {level} | {' | '.join(cells[0])} | {', '.join(cells[1])} |")


if __name__ == "__main__":
    main()
