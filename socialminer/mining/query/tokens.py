"""Search tokens: what counts as a word, for articles and queries alike.

A *form* is a word as written, less its accents: `#Xbox`, `Disney+`, `AT&T`. Its *token* also drops case and the
signs around it: `xbox`, `disney`, `at&t`. So `xbox` finds `#Xbox`, while `#xbox` can insist on the hashtag.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator

SYMBOLS = "+#@$&_"
SIGNS = "#@$"

# Scripts written without spaces, and emoji: each character is a token, so a word is found as a phrase.
# Korean has spaces, but glues particles to its nouns.
UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2600-\u27bf\u2b50\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff"
    "\uac00-\ud7a3\uf900-\ufaff\U0001f300-\U0001faff\U00020000-\U000323af]"
)
# Accents, Hebrew and Arabic vowel points, invisible joiners and emoji modifiers. Indic vowel signs are letters.
_IGNORED = re.compile(
    "[\u00ad\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u0640\u064b-\u065f\u0670\u1ab0-\u1aff\u1dc0-\u1dff"
    "\u200c\u200d\u2060\u20d0-\u20ff\ufe00-\ufe0f\ufeff\U0001f3fb-\U0001f3ff]"
)
# Letters that Unicode does not decompose, and signs that it would turn into letters (™ into TM).
_SPELLED = dict(zip("øØłŁđĐðÐħĦı™℠ʼ", "oOlLdDdDhHi   ", strict=True)) | {
    "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "ß": "ss", "ẞ": "SS",
}  # fmt: skip

_ASCII_SPACING = bytes(b if b > 127 or chr(b).isalnum() or chr(b) in SYMBOLS else 32 for b in range(256))
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
# Decomposing takes Hangul syllables and voiced kana apart too; they are put together again.
_IN_PARTS = re.compile("[\u1100-\u11ff\u3041-\u30ff]+")
_COMPOSABLE = re.compile(f"[^\x00-\x7f](?:[\u1160-\u11ff\u3099\u309a\u3131-\u318e\uff9e-\uffdc]|{_IGNORED.pattern})*")
_SYMBOL = re.compile(f"[{SYMBOLS}]")
_LETTER = f"[^ {SYMBOLS}]"
_FORM = re.compile(
    rf"""(?: (?<!{_LETTER}) (?: [\#@] | \$(?!\d) ) )?
         (?: [A-Za-z] (?: \+\+ | \#(?!{_LETTER}) )                            # C++, C#
           | (?: {_LETTER}{{1,2}}& )? {_LETTER}+ (?: _+{_LETTER}+ )*          # AT&T, but Barnes, Noble
             (?: \+{{1,2}}+ (?!{_LETTER}) )? )                                # Disney+
    """,
    re.VERBOSE,
)


class _Table(dict[int, str]):
    """A table for `str.translate` that works out each character the first time it is met."""

    def __init__(self, convert: Callable[[str], str]) -> None:
        self.convert = convert

    def __missing__(self, code: int) -> str:
        self[code] = self.convert(chr(code))
        return self[code]


def _unaccented(character: str) -> str:
    letters = _IGNORED.sub("", unicodedata.normalize("NFKD", _SPELLED.get(character, character)))
    return "".join(_SPELLED.get(letter, letter) for letter in letters)


def _spaced(character: str) -> str:
    if UNSPACED.match(character):
        return f" {character} "
    return character if character in SYMBOLS or unicodedata.category(character)[0] in "LMN" else " "


_UNACCENTED, _SPACED = _Table(_unaccented), _Table(_spaced)


def _clean_run(run: re.Match[str]) -> str:
    letters = _IN_PARTS.sub(lambda parts: unicodedata.normalize("NFC", parts[0]), run[0].translate(_UNACCENTED))
    return letters.translate(_SPACED)


def _clean(text: str) -> str:
    """Only letters, digits, SYMBOLS and spaces are left. Case is kept."""
    if not text.isascii():
        text = _NON_ASCII.sub(_clean_run, text)
    return text.encode().translate(_ASCII_SPACING).decode()


def _split(cleaned: str) -> list[str]:
    chunks = cleaned.split()
    if not _SYMBOL.search(cleaned):
        return chunks
    found = []
    for chunk in chunks:
        if chunk.isalnum():
            found.append(chunk)
        else:
            found += _FORM.findall(chunk)
    return found


def forms(text: str) -> list[str]:
    return _split(_clean(text))


def bare(form: str) -> str:
    """The form without the sign before it and the plus after it. C++ keeps its pluses: it is not a kind of C."""
    word = form.lstrip(SIGNS)
    return word if word[1:] == "++" and word.isascii() and word[0].isalpha() else word.rstrip("+")


def tokens_and_signed(text: str) -> tuple[list[str], set[str]]:
    """The tokens in order, and those that carry a sign or a plus, spelled with it."""
    cleaned = _clean(text).casefold()
    if not _SYMBOL.search(cleaned):
        return cleaned.split(), set()
    words, signed = _split(cleaned), set()
    for position, form in enumerate(words):
        if not form.isalnum() and (word := bare(form)) != form:
            words[position] = word
            signed |= {form[0] + word if form[0] in SIGNS else word, form.lstrip(SIGNS)} - {word}
    return words, signed


def tokens(text: str) -> list[str]:
    return tokens_and_signed(text)[0]


def offsets(text: str) -> list[tuple[int, int]]:
    """Where each token starts and ends in `text`."""
    spans = [match.span() for match in _FORM.finditer(_clean(text))]
    if text.isascii():
        return spans
    origins = list(_origins(text))
    return [(origins[start][0], origins[end - 1][1]) for start, end in spans]


def _origins(text: str) -> Iterator[tuple[int, int]]:
    """For each character of the cleaned text, the span of `text` that it came from."""
    done = 0
    for match in _COMPOSABLE.finditer(text):
        yield from ((index, index + 1) for index in range(done, match.start()))
        yield from [match.span()] * len(_clean_run(match))
        done = match.end()
    yield from ((index, index + 1) for index in range(done, len(text)))
