"""Settings that refuse a value outside its range."""

import math
from dataclasses import dataclass, field, fields
from typing import Any


def within(default: Any, low: float = 0, high: float = math.inf) -> Any:
    """A dataclass field: a number, or a tuple of numbers, from `low` to `high`."""
    return field(default=default, metadata={"range": (low, high)})


def share(default: Any) -> Any:
    return within(default, 0, 1)


@dataclass(frozen=True)
class Bounded:
    def __post_init__(self) -> None:
        for each in fields(self):
            low, high = each.metadata["range"]
            value = getattr(self, each.name)
            if not all(low <= number <= high for number in (value if isinstance(value, tuple) else [value])):
                raise ValueError(f"{type(self).__name__}.{each.name} must be from {low} to {high}, not {value}.")
