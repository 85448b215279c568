"""A Selection's filters in words, each with the Selection that lacks it."""

from dataclasses import dataclass

from socialminer.accounts.models import User
from socialminer.corpus.select.labels import filter_labels
from socialminer.corpus.select.selection import Selection

_GOES_WITH = {"moves": ("draft", "filtering", "unfiltering"), "brand": ("rival_story",)}


@dataclass(frozen=True)
class Chip:
    label: str
    without: Selection


def chips_of(selection: Selection, user: User, *, for_each_brand: bool = False) -> list[Chip]:
    labels = filter_labels(selection, user, for_each_brand=for_each_brand)
    return [Chip(label, selection.without(name, *_GOES_WITH.get(name, ()))) for name, label in labels]
