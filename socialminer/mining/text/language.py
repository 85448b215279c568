"""The language of a text, from that text alone."""

import re
from collections.abc import Callable, Sequence
from functools import cache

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
    return [_evident(sample) or _likeliest(sample) for sample in map(_sample, texts)]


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


def _likeliest(text: str) -> str:
    language, confidence = _classifier()(text)
    return language if confidence >= (_MIN_ENGLISH_CONFIDENCE if language == "en" else _MIN_CONFIDENCE) else ""


@cache
def _classifier() -> Callable[[str], tuple[str, float]]:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # Dialects and creoles have three-letter codes, and would split the vote with their parent language.
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    # That leaves the weights in half precision and by column, where each text takes two thirds longer.
    identifier.nb_ptc = identifier.nb_ptc.astype("float32", order="C")
    return identifier.classify
