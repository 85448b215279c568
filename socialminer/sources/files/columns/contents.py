"""What the first values of a column show about it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from socialminer.sources.dates import DateOrder, parse_date
from socialminer.sources.files.columns.names import Name
from socialminer.sources.urls import is_url, split_url, usable_url

_MOST = 0.8
_TESTED = 100  # Values of a column, for the tests that take time.
_LONGEST_DATE = 70  # "Reviewed in the United Arab Emirates on September 30, 2024"
_NUMBER = re.compile(r"[-+]?[0-9]+(?:[.,][0-9]+)?")
_CLOCK = re.compile(r"(?:[^\W\d]{2}\s?)?[0-9]{1,2}[:h.][0-9]{2}(?![0-9])(?![./-][0-9]{4})")
_MEDIA = re.compile(r"\.(?:jpe?g|png|gif|webp|svg|heic|avif|image|mp[34]|m3u8|webm)(?:$|[?#~])|avatar", re.IGNORECASE)
_ARTICLE_PATH = re.compile(r"[0-9]|-.*-|/.+/.+/")
_FLAGS = frozenset({"true", "false", "yes", "no", "y", "n"})
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")
_LETTER = re.compile(r"[^\W\d_]")


@dataclass(frozen=True, eq=False)
class ColumnSample:
    header: str
    name: Name
    cells: list[str]  # One for each row of the sample, empty where the row has no value.

    @cached_property
    def values(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def filled(self) -> float:
        return len(self.values) / len(self.cells) if self.cells else 0

    @property
    def variety(self) -> float:
        """1 if no value is repeated, and near 0 for a few categories."""
        return len(set(self.values)) / len(self.values) if self.values else 0

    @property
    def length(self) -> float:
        return fmean(map(len, self.values)) if self.values else 0

    def share(self, test: Callable[[str], object]) -> float:
        tested = self.values[:: len(self.values) // _TESTED + 1]
        return sum(bool(test(value)) for value in tested) / len(tested) if tested else 0

    def mostly(self, test: Callable[[str], object]) -> bool:
        return self.share(test) >= _MOST


def is_number(value: str) -> bool:
    return bool(_NUMBER.fullmatch(value))


def days_of(value: str) -> set[int]:
    """The days that it may be, as ordinals, while nobody has said whether the day or the month comes first."""
    if len(value) > _LONGEST_DATE:
        return set()
    found = (parse_date(value, order=order) for order in (DateOrder.DAY_FIRST, DateOrder.MONTH_FIRST))
    return {when.toordinal() for when in found if when}


def is_written_date(value: str) -> bool:
    """Bare numbers are left out: a reach of 46,000 is also a spreadsheet's day."""
    return not is_number(value) and bool(days_of(value))


def is_clock(value: str) -> bool:
    return bool(_CLOCK.match(value)) and not days_of(value)


def is_address(value: str) -> bool:
    return (is_url(value) or value.startswith("www.")) and " " not in value


def is_page(value: str) -> bool:
    """An address, even without its scheme, and of no picture or film."""
    return bool(usable_url(value)) and not _MEDIA.search(value)


def is_outlet(value: str) -> bool:
    """An address that could be a whole blog's, as opposed to one article's."""
    _, path, query, _ = split_url(usable_url(value))
    return not (query or _ARTICLE_PATH.search(path))


def is_nested(value: str) -> bool:
    """A JSON object or list, or Python's spelling of one."""
    return value.startswith(('{"', "{'", "[{", "['", '["')) or value in ("[]", "{}")


def is_flag(value: str) -> bool:
    return value.casefold() in _FLAGS


def is_words(value: str) -> bool:
    """Something that a person wrote, however short."""
    if is_address(value) or is_nested(value) or is_flag(value) or is_number(value):
        return False
    is_code = value.isascii() and " " not in value and any(map(str.isdigit, value))
    return not is_code and not (len(value) < 30 and is_written_date(value))


def is_prose(value: str) -> bool:
    """Several words that are no name."""
    words = value.split(maxsplit=4)
    if len(words) < 3 or not _LETTER.search(value):
        return len(_UNSPACED.findall(value[:20])) > 5
    return (len(words) > 3 or not value.istitle()) and is_words(value)
