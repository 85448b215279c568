"""Ratings and sentiment values, whose meaning depends on the scale that their whole column uses."""

import re
from collections.abc import Iterable
from functools import lru_cache
from unicodedata import normalize

_STARS = 5
_NUMBER = r"[0-9]{1,3}(?:[.,][0-9]+)?"
_RATING = re.compile(
    rf"[^0-9-]{{0,30}}({_NUMBER})(?:(\s?%)|[^0-9]*?(?:/|\b(?:of|von|sur|de|su|van|av|из|z)\b)\s?({_NUMBER}))?[^0-9]*"
)
_BEST_FIRST = re.compile(rf"({_NUMBER})\D{{0,6}}のうち\s?({_NUMBER})")
_NUMBER_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_SCALE_IN_NAME = re.compile(r"(?:(?<![0-9])[01]\s?(?:-|–|to|bis|à|a)\s?|out.of.|/)(5|7|10|100)(?![0-9])", re.IGNORECASE)
_ENOUGH_TO_MISS_NO_STEP = 30
_TONES = {
    "neutral": re.compile(r"\b(?:neu\b|neutr|mixed|balanced|gemischt|нейтрал)|中性|中立|중립"),
    "negative": re.compile(r"\b(?:neg\b|n[eé]gat|негатив|отрицат)|负面|消极|부정"),
    "positive": re.compile(r"\b(?:pos\b|po[sz][iy]t[iy][vfwe]|позитив|положит)|正面|积极|긍정"),
}
_SCORE = re.compile(r"[-+−]?[0-9]*[.,]?[0-9]+")
_NEUTRAL_BAND = 0.05


@lru_cache(maxsize=4096)
def stated_rating(cell: str) -> tuple[float, float | None] | None:
    """The rating in "4", "★★★★☆" or "Rated 8 out of 10", and the best possible one if the cell says it."""
    if len(cell) > 60:
        return None
    cell = normalize("NFKC", cell)
    if match := _BEST_FIRST.fullmatch(cell):
        return _number(match[2]), _number(match[1])
    if match := _RATING.fullmatch(cell):
        return _number(match[1]), 100 if match[2] else _number(match[3]) if match[3] else None
    stars = cell.count("★") + cell.count("⭐") or _NUMBER_WORDS.get(re.split("[ _]star", cell.lower())[0])
    return (stars, _STARS) if stars else None


def best_rating(header: str, cells: Iterable[str]) -> float:
    """The top of a column's scale: the one in its name, or else the smallest usual one that holds its ratings."""
    numbers = [found[0] for found in map(stated_rating, cells) if found and not found[1]]
    highest = max(numbers, default=0)
    if (named := _SCALE_IN_NAME.search(header)) and highest <= int(named[1]):
        return int(named[1])
    if highest == 7 and len(numbers) >= _ENOUGH_TO_MISS_NO_STEP and all(map(float.is_integer, numbers)):
        return 7
    if 10 < highest <= 50 and not any(number % 5 for number in numbers):
        return 50  # Stars without their decimal point.
    # A stray value must not change the meaning of all the others.
    return next((top for top in (5, 10) if sum(number > top for number in numbers) <= len(numbers) // 100), 100)


def rating(cell: str, best: float) -> float | None:
    """In stars from 1 to 5. Where there are five stars, 0 means that none were given."""
    number, stated = stated_rating(cell) or (-1, None)
    best = stated or best
    if not 0 <= number <= best or (number == 0 and best == _STARS):
        return None
    return max(1.0, round(number * _STARS / best, 2))


def is_signed(cells: Iterable[str]) -> bool:
    """Whether a column's numbers lie on both sides of zero. Otherwise nothing tells which of them is neutral."""
    return any((_score(cell) or 0) < 0 for cell in cells)


def sentiment(cell: str, *, signed: bool) -> str:
    score = _score(cell)
    if score is None:
        words = cell.lower().replace("_", " ")
        return next((tone for tone, pattern in _TONES.items() if pattern.search(words)), "")
    if not signed:
        return ""
    return "neutral" if abs(score) < _NEUTRAL_BAND else "positive" if score > 0 else "negative"


def _score(cell: str) -> float | None:
    return _number(cell.replace("−", "-")) if _SCORE.fullmatch(cell) else None


def _number(text: str) -> float:
    return float(text.replace(",", "."))
