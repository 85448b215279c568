"""Which encoding a file's bytes are in: Unicode if they prove it, else the analyst's choice, else a library's guess."""

import codecs
import re
from dataclasses import dataclass, field

from socialminer.sources.files import limits

LEGACY_ENCODINGS = {
    "cp1252": "Western European (Windows)",
    "mac-roman": "Western European (Mac)",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "gb18030": "Chinese, simplified",
    "big5hkscs": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
}
_WESTERN = "cp1252"
_NEAR_TIE = 0.75  # A few accents or signs fit several encodings about as well, and then the commonest is meant.
_MARKS = {codecs.BOM_UTF32_LE: "utf-32", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
_JUDGED_BYTES = 100_000
_BEYOND_ASCII = re.compile(rb"[\x80-\xff][^\r\n]*")
_LEAD_IN, _EXAMPLE = 80, 160


@dataclass(frozen=True, slots=True)
class Encoding:
    name: str
    is_guess: bool = False
    is_damaged: bool = False  # UTF-8 but for a few bytes, which are read as U+FFFD.
    sample: bytes = field(default=b"", repr=False)  # Lines that are not ASCII.

    @property
    def example(self) -> str:
        """A few words from which a reader can tell whether it is the right one."""
        return max(self.sample.decode(self.name, "replace").split("\n", 20)[:20], key=_beyond_ascii)[:_EXAMPLE]

    @property
    def label(self) -> str:
        return LEGACY_ENCODINGS.get(self.name, self.name.upper())

    @property
    def is_unicode(self) -> bool:
        return self.name.startswith("utf") and not self.is_damaged

    @property
    def needs_consent(self) -> bool:
        """Windows-1252 is what spreadsheets write in most of the world, so a command takes that guess on trust."""
        return self.is_guess and not self.is_unicode and self.name != _WESTERN


def encoding_of(data: bytes, named: str) -> Encoding | None:
    """None for bytes that are no text. Proof outranks `named`, which is given for many files at once."""
    if marked := next((name for mark, name in _MARKS.items() if data.startswith(mark)), None):
        return Encoding(marked)
    is_wide = data.count(0, 0, 100) > len(data[:100]) / 10  # UTF-16 without a mark can be valid UTF-8 too.
    if not is_wide and not (named and data.isascii()) and _is_utf8(data):
        return Encoding("utf-8")
    sample = data[:_JUDGED_BYTES] if is_wide else _telling_lines(data)
    named = named and codecs.lookup(named).name
    if named in ("", "utf-8", "utf-8-sig") and _is_mostly_utf8(sample):
        return Encoding("utf-8", is_guess=not named, is_damaged=True, sample=sample)
    return Encoding(named, sample=sample) if named else _guess(sample)


def _guess(sample: bytes) -> Encoding | None:
    from chardet import detect_all

    candidates = [*LEGACY_ENCODINGS, "utf-16-le", "utf-16-be"]
    found = detect_all(sample, ignore_threshold=True, include_encodings=candidates, compat_names=False)
    if not (best := found[0]["encoding"]):
        return None
    close = [match["encoding"] for match in found if match["confidence"] >= _NEAR_TIE * found[0]["confidence"]]
    is_western = _WESTERN in close or sample.decode(best, "replace") == sample.decode(_WESTERN, "replace")
    return Encoding(_WESTERN if is_western else codecs.lookup(best).name, is_guess=True, sample=sample)


def _is_utf8(data: bytes) -> bool:
    pieces = (data[start : start + limits.MEGABYTE] for start in range(0, len(data), limits.MEGABYTE))
    try:
        return all(piece is not None for piece in codecs.iterdecode(pieces, "utf-8"))
    except UnicodeError:
        return False


def _telling_lines(data: bytes) -> bytes:
    """Lines of ASCII fit every encoding, and would only drown the evidence."""
    sample = bytearray()
    for found in _BEYOND_ASCII.finditer(data):
        lead_in = data[max(0, found.start() - _LEAD_IN) : found.start()].rpartition(b"\n")[2]
        sample += lead_in + found[0][:_JUDGED_BYTES] + b"\n"
        if len(sample) > _JUDGED_BYTES:
            break
    return bytes(sample)


def _is_mostly_utf8(sample: bytes) -> bool:
    text = sample.decode("utf-8", "replace")
    broken = text.count("\ufffd")
    return _beyond_ascii(text) - broken >= max(broken, 1)


def _beyond_ascii(text: str) -> int:
    return len(text) - len(text.encode("ascii", "ignore"))
