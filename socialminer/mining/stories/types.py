"""What the linker reads. Importing this loads no NumPy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

# Saved states are dropped, and stories linked anew, when this changes.
LINKER_VERSION = 3


@dataclass(frozen=True, slots=True)
class RunTopic:
    key: int
    members: Sequence[int]  # Article ids, best fit first.
    fits: Sequence[float]


@dataclass(frozen=True, slots=True)
class RunResult:
    """One window: all of its articles, and its topics, largest first."""

    days: Mapping[int, int]  # Each article's id and day number.
    topics: Sequence[RunTopic]
