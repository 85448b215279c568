"""The time mode of a tensor."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from socialminer.mining.conversations.tensor import Ints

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
