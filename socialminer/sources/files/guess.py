"""Guesses from their content what columns with unknown names hold. A guess is only ever offered, never applied."""

import re
from collections.abc import Callable
from statistics import fmean

from socialminer.sources.dates import DateOrder, parse_date
from socialminer.sources.files.grid import Cells
from socialminer.sources.files.layout import Layout

_SHARE = 0.8
_TITLE_CHARACTERS = 140


def guess_columns(layout: Layout, sample: list[Cells]) -> dict[str, str]:
    """A column for each of address, date, title and text that the header did not name."""
    used = {name for names in layout.columns.values() for name in names}
    unused = {
        name: values
        for position, name in enumerate(layout.header)
        if name and name not in used
        if (values := [row[position].strip() for row in sample if position < len(row) and row[position].strip()])
    }
    guesses = {}
    for field, test in (("url", _is_address), ("published", _is_date)):
        if field not in layout.getters and (names := _mostly(unused, test)):
            guesses[field] = names[0]
    if not {"title", "text"} & layout.getters.keys():
        varied = [name for name in _mostly(unused, _is_prose) if len(set(unused[name])) > len(unused[name]) / 2]
        lengths = {name: fmean(map(len, unused[name])) for name in varied}
        longest = sorted(lengths, key=lengths.__getitem__, reverse=True)[:2]
        fields = (
            ("text", "title") if len(longest) == 2 or max([0, *lengths.values()]) > _TITLE_CHARACTERS else ("title",)
        )
        guesses |= zip(fields, longest, strict=False)
    return guesses


def _mostly(columns: dict[str, list[str]], test: Callable[[str], bool]) -> list[str]:
    return [name for name, values in columns.items() if sum(map(test, values)) >= _SHARE * len(values)]


def _is_address(value: str) -> bool:
    return value.startswith(("http://", "https://", "www.")) and " " not in value


def _is_date(value: str) -> bool:
    """Bare numbers are left out: a reach of 46,000 is also a spreadsheet's day."""
    orders = (DateOrder.DAY_FIRST, DateOrder.MONTH_FIRST)
    return not re.fullmatch(r"[0-9]+[.,]?[0-9]*", value) and any(parse_date(value, order=order) for order in orders)


def _is_prose(value: str) -> bool:
    several_words = value.count(" ") >= 3 or (len(value) > 7 and value[0] >= "\u3040")
    return several_words and not (len(value) < 40 and _is_date(value))
