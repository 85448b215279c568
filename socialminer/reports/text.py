"""Outside text, made fit for documents."""

import re
from itertools import groupby
from unicodedata import category, east_asian_width

# What XML cannot hold, and the controls that would turn the text around them backwards.
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_MOST_MARKS = 4  # On one letter. No script stacks more, and a taller stack is drawn over the lines above.


def writable(text: str) -> str:
    text = _UNWRITABLE.sub(" ", text)
    if text.isascii():
        return text
    runs = groupby(text, lambda letter: category(letter) in ("Mn", "Me"))
    return "".join("".join(run)[: _MOST_MARKS if are_marks else None] for are_marks, run in runs)


def one_line(text: str) -> str:
    return " ".join(writable(text).split())


def width_of(text: str) -> int:
    """In Latin letters; a Chinese character is as wide as two."""
    return len(text) if text.isascii() else sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text)


def clipped(text: str, width: int) -> str:
    """On one line, and cut at a word where it is wider than `width`."""
    text = one_line(text)
    if width_of(text) <= width:
        return text
    kept = text[:width]
    while width_of(kept) >= width:
        kept = kept[:-1]
    at_word = kept.rpartition(" ")[0]
    return (at_word if len(at_word) > 0.7 * len(kept) else kept).rstrip(" ,;:.–-") + "…"
