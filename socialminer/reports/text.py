"""Outside text, made fit for documents."""

import re
from unicodedata import east_asian_width

# What XML cannot hold, and the controls that would turn the text around them backwards.
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def writable(text: str) -> str:
    return _UNWRITABLE.sub(" ", text)


def one_line(text: str) -> str:
    return " ".join(writable(text).split())


def width_of(text: str) -> int:
    """In Latin letters; a Chinese character is as wide as two."""
    return len(text) if text.isascii() else sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text)


def clipped(text: str, width: int) -> str:
    """On one line, and cut at a word where it is wider than `width`."""
    text = one_line(text[: width * 4])
    if width_of(text) <= width:
        return text
    kept = text[:width]
    while width_of(kept) >= width:
        kept = kept[:-1]
    at_word = kept.rpartition(" ")[0]
    return (at_word if len(at_word) > 0.7 * len(kept) else kept).rstrip(" ,;:.–-") + "…"
