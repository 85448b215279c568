"""The language of a text, from that text alone."""

import re
from collections.abc import Sequence

_SAMPLE = 300  # Characters; more costs time and changes nothing.
# A title full of product names looks a little like any language. A wrong "en" is rare and costs least.
_MIN_CONFIDENCE = 0.75
_MIN_ENGLISH_CONFIDENCE = 0.3

_NOT_LANGUAGE = re.compile(r"https?://\S+|[@#]\w+")
_ENGLISH = frozenset("the and with from that this your you why how what says after its about".split())  # noqa: SIM905
_KANA = re.compile(r"[\u3041-\u30fa]")
_HAN = re.compile(r"[\u3400-\u9fff]")
_HANGUL = re.compile(r"[\uac00-\ud7af]")


def detect_languages(texts: Sequence[str]) -> list[str]:
    """An ISO 639-1 code for each text, or "" where the text is too short or too mixed to tell."""
    samples = [_sample(text) for text in texts]
    found = [_evident(sample) for sample in samples]
    if doubtful := [n for n, language in enumerate(found) if not language]:
        from socialminer.mining.text.language_model import likeliest  # Its model is slow to load.

        for n, (language, confidence) in zip(doubtful, likeliest([samples[n] for n in doubtful]), strict=True):
            if confidence >= (_MIN_ENGLISH_CONFIDENCE if language == "en" else _MIN_CONFIDENCE):
                found[n] = language
    return found


def _sample(text: str) -> str:
    text = text[:_SAMPLE]
    if "://" in text or "@" in text or "#" in text:
        text = _NOT_LANGUAGE.sub(" ", text)
    return text.lower()  # The model takes Title Case for German.


def _evident(text: str) -> str:
    if text.isascii():
        return "en" if len(_ENGLISH.intersection(text.split())) >= 2 else ""
    return _by_script(text)


def _by_script(text: str) -> str:
    han, kana, hangul = (len(script.findall(text)) for script in (_HAN, _KANA, _HANGUL))
    if han + kana + hangul < max(2, len(text) / 6):
        return ""
    return "ko" if hangul > han else "ja" if kana else "zh"
