"""Samples that need no seed."""

from collections.abc import Sequence


def spread(items: Sequence[int], size: int) -> Sequence[int]:
    """At most `size` items, evenly spaced."""
    return items if len(items) <= size else [items[n * len(items) // size] for n in range(size)]
