"""Words and their stems, in any language. Loads no NumPy."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

import Stemmer

from socialminer.mining.text.stopwords import stop_words

_UNSPACED = r"\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff"
# Python's \w leaves out the vowel signs of Hebrew, Arabic, Indic and Thai writing.
_LETTER = rf"(?:[^\W_{_UNSPACED}]|[\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e])"
_SPACED_WORD = (
    r"\b(?:[A-Za-z]\.){2,}"  # U.S.
    r"|LETTER+(?:(?:['’&]|(?<=\d)[.,](?=\d))LETTER+)*(?:(?<=[A-Za-z])(?:\+\+?|(?<=\b[CFcf])#)(?!\w))?"
)
_ASCII_WORD = re.compile(_SPACED_WORD.replace("LETTER", "[A-Za-z0-9]"))
_WORD = re.compile(
    rf"(?P<skip>https?://\S+|www\.\S+)|{_SPACED_WORD.replace('LETTER', _LETTER)}|(?P<unspaced>[{_UNSPACED}]+)"
)
_JAPANESE_WORD = re.compile(r"[\u30a1-\u30ff]+|[\u3400-\u9fff]+")  # Hiragana mostly spells endings and particles.
_KANA = re.compile(r"[\u3041-\u30fa]")
_ELISION = re.compile(r"^(?:[cdjlmnst]|qu|jusqu|lorsqu|dell|all|nell|sull|dall|un)['’](?=\w)", re.IGNORECASE)
_ELIDING_LANGUAGES = ("fr", "it", "ca")
_POSSESSIVE = re.compile(r"['’][sS]$")

_stemmers = threading.local()  # A Snowball stemmer must not be shared between threads.


class Word(NamedTuple):
    text: str  # As written, less a possessive or an elided article.
    lower: str
    stem: str  # Shared by the word's variants; empty for a stop word. Never shown to users.


def word_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each word starts and ends. "4.4.2", "AT&T" and "C++" are one word each, and a URL is none."""
    for match in (_ASCII_WORD if _is_plain(text) else _WORD).finditer(text):
        if match.lastgroup is None:
            yield match.span()
        elif match.lastgroup == "unspaced":
            yield from _unspaced_spans(match.group(), match.start())


def all_words(text: str, language: str = "") -> list[Word]:
    """Every word of a text in order, stop words too."""
    if _is_plain(text):
        return list(map(read_word, _ASCII_WORD.findall(text), repeat(language)))
    return [read_word(text[start:end], language) for start, end in word_spans(text)]


def content_words(text: str, language: str = "") -> list[Word]:
    """The words of a text in order, without stop words and single characters. An unknown language counts as English."""
    return [word for word in all_words(text, language) if word.stem]


@lru_cache(maxsize=200_000)
def read_word(text: str, language: str = "") -> Word:
    text, lower = (text, text.lower()) if text.isascii() and text.isalnum() else _without_marks(text, language)
    if (len(lower) < 2 and not lower.isdigit()) or _is_stop_word(text, lower, language):
        return Word(text, lower, "")
    return Word(text, lower, stem(lower, language))


def _without_marks(text: str, language: str) -> tuple[str, str]:
    """As written and in lower case."""
    if language in _ELIDING_LANGUAGES:
        text = _ELISION.sub("", text)
    text = _POSSESSIVE.sub("", text)
    lower = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    return text, lower.replace(".", "") if lower.endswith(".") else lower


def stem(lower: str, language: str = "") -> str:
    """The Snowball stem of a lower-case word, without accents; the word itself where Snowball lacks the language."""
    stemmers = _stemmers.__dict__
    if language not in stemmers:
        try:
            # Latin words within Chinese, Japanese and Korean text are nearly always English.
            stemmers[language] = Stemmer.Stemmer("en" if language in ("", "zh", "ja", "ko") else language, 0)
        except KeyError:
            stemmers[language] = None
    stemmed: str = stemmers[language].stemWord(lower) if stemmers[language] else lower
    if stemmed.isascii():
        return stemmed
    return re.sub(r"(?<=[a-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", stemmed))


def _is_plain(text: str) -> bool:
    """The usual case, which a simpler pattern reads at a third of the cost."""
    return text.isascii() and "://" not in text and "www." not in text


def _is_stop_word(text: str, lower: str, language: str) -> bool:
    if text in ("WHO", "IT", "AI"):
        return False
    return text in ("us", "Us") or lower in stop_words(language) or (lower[0] >= "\u3400" and lower in stop_words("zh"))


def _unspaced_spans(run: str, offset: int) -> Iterator[tuple[int, int]]:
    if _KANA.search(run):
        for match in _JAPANESE_WORD.finditer(run):
            yield offset + match.start(), offset + match.end()
        return
    import rjieba

    for word in rjieba.cut(run):
        yield offset, offset + len(word)
        offset += len(word)
