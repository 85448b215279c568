"""The language of a text, from that text alone."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

_SAMPLE = 300  # Characters; more costs time and changes nothing.
# A title full of product names looks a little like any language. A wrong "en" is rare and costs least.
_MIN_CONFIDENCE = 0.75
_MIN_ENGLISH_CONFIDENCE = 0.3

_NOT_LANGUAGE = re.compile(r"https?://\S+|[@#]\w+")
_ENGLISH = re.compile(r"\b(?:the|and|with|from|that|this|your|you|why|how|what|says|after|its|about)\b")
_KANA = re.compile(r"[\u3041-\u30fa]")
_HAN = re.compile(r"[\u3400-\u9fff]")
_HANGUL = re.compile(r"[\uac00-\ud7af]")


def detect_languages(texts: Sequence[str]) -> list[str]:
    """An ISO 639-1 code for each text, or "" where the text is too short or too mixed to tell."""
    return [_detect(text[:_SAMPLE]) for text in texts]


def _detect(text: str) -> str:
    text = _NOT_LANGUAGE.sub(" ", text).lower()  # The model takes Title Case for German.
    if text.isascii():
        if len(set(_ENGLISH.findall(text))) >= 2:
            return "en"
    elif language := _by_script(text):
        return language
    language, confidence = _identifier().classify(text)
    return language if confidence >= (_MIN_ENGLISH_CONFIDENCE if language == "en" else _MIN_CONFIDENCE) else ""


def _by_script(text: str) -> str:
    han, kana, hangul = (len(script.findall(text)) for script in (_HAN, _KANA, _HANGUL))
    if han + kana + hangul < max(2, len(text) / 6):
        return ""
    return "ko" if hangul > han else "ja" if kana else "zh"


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # Dialects and creoles have three-letter codes, and would split the vote with their parent language.
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    return identifier
