"""Sliding windows. They start a whole number of steps after 1970-01-01, so that an older article never shifts them."""

from dataclasses import dataclass
from datetime import date, timedelta

EPOCH = date(1970, 1, 1)


@dataclass(frozen=True)
class Windows:
    size: int
    step: int

    def holding(self, day: date) -> range:
        """The numbers of the windows that hold this day."""
        offset = (day - EPOCH).days
        return range((offset - self.size) // self.step + 1, offset // self.step + 1)

    def start(self, number: int) -> date:
        return EPOCH + timedelta(days=number * self.step)

    def end(self, number: int) -> date:
        return self.start(number) + timedelta(days=self.size - 1)
