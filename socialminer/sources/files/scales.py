"""Ratings and sentiment values, whose meaning depends on the scale that their whole column uses."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from unicodedata import normalize

from socialminer.sources.files.columns.names import folded, read_name

_STARS = 5
_NUMBER = r"[0-9]{1,3}(?:[.,][0-9]+)?"
_RATING = re.compile(
    rf"[^0-9-]{{0,30}}({_NUMBER})(?:(\s?%)|[^0-9]*?(?:/|\b(?:of|von|sur|de|su|van|av|из|z)\b)\s?({_NUMBER}))?[^0-9]*"
)
_BEST_FIRST = re.compile(rf"({_NUMBER})\D{{0,6}}のうち\s?({_NUMBER})")
_NUMBER_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_SPAN = re.compile(
    r"(?:(?<![\w/-])([01])[ _]?(?:-|–|_|to|bis|à|a)[ _]?|out.of.|(?<![0-9])/)([3-9]|10|20|100)(?![0-9])", re.IGNORECASE
)
_BELOW_ZERO = re.compile(r"(?:[(\[]|[^\W\d] )[-−][1-9]")
_QUESTION_NUMBER = re.compile(r"^(?:(?:q|question|frage) ?[0-9][0-9._]*|[0-9]+[.)])", re.IGNORECASE)
_NET_PROMOTER = re.compile(r"\b(?:[te]?nps|net promoter)\b")
_SCHOOL_MARK = re.compile(r"\bschulnote")
_GERMAN = re.compile(r"datum|zeit|kommentar|bewertung|merkung|meinung", re.IGNORECASE)
_STAR = re.compile(r"\b(?:stars?|sterne?|etoiles?|estrell?as?|stelle|sterren|bintang)\b|星|별점")
_LONGEST_HEADER = 500
_ENOUGH_TO_MISS_NO_STEP = 30
_TONES = {
    "neutral": re.compile(r"\b(?:neu\b|neutr|mixed|balanced|gemischt|нейтрал)|中性|中立|중립"),
    "negative": re.compile(r"\b(?:neg\b|n[eé]gat|негатив|отрицат)|负面|消极|부정"),
    "positive": re.compile(r"\b(?:pos\b|po[sz][iy]t[iy][vfwe]|позитив|положит)|正面|积极|긍정"),
}
_SCORE = re.compile(r"[-+−]?[0-9]*[.,]?[0-9]+")
_NEUTRAL_BAND = 0.05

# Starts of words, in lower case and without accents.
_GOOD = re.compile(
    r"\b(?:best|good|great|excel|outstanding|perfe[ck]t|satisf(?!actory)|happy|pleased|delighted|love|likely|easy"
    r"|positi|gut|zufrieden|hervorragend|ausgezeichnet|wahrscheinlich|einfach|bien|bon\b|meilleur|probab|facil|buen"
    r"|mejor|ottim|buon|soddisf|otim|bom\b|goed|uitstekend|tevreden|хорош|отличн)"
)
_BAD = re.compile(
    r"\b(?:worst|bad|poor|terribl|awful|horribl|(?:dis|un|in)satisf|unhappy|disappoint|hate|unlikely|difficult|hard\b"
    r"|effort|sever(?:e|ity)|annoy|frustrat|negati|schlecht|ungenugend|mangelhaft|unzufrieden|unwahrscheinlich|schwer"
    r"|schwierig|mauvais|pire|mecontent|improbab|diffici|dificil|mal[oa]?\b|peor|pes+im|insoddisf|ruim|slecht"
    r"|ontevreden|плох|ужасн)"
)
# These say how much there is, which is good only if the thing asked about is.
_MUCH = re.compile(r"\b(?:high|most|max|top\b|very|extremely|definitely|completely|agree|hoch|sehr)")
_LITTLE = re.compile(r"\b(?:low|least|min(?:imum)?\b|disagree|niedrig)")
_NOT = re.compile(r"\b(?:not|never|nicht|pas|peu|nada|poco|non|niet|не)\b")

_ANCHOR_NUMBER = r"(?<![\w.])([0-9]{1,3})(?![0-9])"
_LABEL = r"([^\W\d][^0-9,;()\[\]=?]{0,40})"
_MEANS = r"\s*[=:(]|\s*[-–]|\s+(?:is|being|means?|ist|bedeutet|etant|est|es|siendo)\b"
_NUMBER_FIRST = re.compile(rf"{_ANCHOR_NUMBER}(?:\s?stars?)?(?:({_MEANS})\s*[\"“„']?|\s+){_LABEL}")
_LABEL_FIRST = re.compile(rf"{_LABEL}(?:\({_ANCHOR_NUMBER}\)|=\s*{_ANCHOR_NUMBER})")
_BARE_LABEL_WORDS = 3


@dataclass(frozen=True, slots=True)
class Scale:
    worst: float
    best: float
    is_recommendation: bool = False
    is_plain: bool = False  # Nothing was assumed: the column is named as stars, or its cells state their scale.

    def stars(self, number: float) -> float | None:
        """None for a number off the scale, such as the 0 of somebody who gave no stars."""
        low, high = sorted((self.worst, self.best))
        if not 0 <= number <= high or (number == 0 < low and high <= 7) or low == high:
            return None
        if self.is_recommendation:
            # Detractors get up to two stars, passives three or a little more, and promoters over four.
            stars = 1 + min(number, 6) / 6 if number < 7 else (number - 1) / 2 if number < 9 else number / 2
        elif self.best >= 10:
            stars = number * _STARS / self.best  # 8 out of 10 is four stars.
        else:
            stars = 1 + (_STARS - 1) * (number - self.worst) / (self.best - self.worst)
        return min(max(1.0, round(stars, 2)), _STARS)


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


def scale_of(header: str, cells: Iterable[str], neighbours: Iterable[str] = ()) -> Scale | None:
    """None if its ends or its direction cannot be told. `neighbours` are the names of the table's other columns."""
    header = _QUESTION_NUMBER.sub("", normalize("NFKC", header[:_LONGEST_HEADER]))
    name = read_name(header)
    counts = Counter(cell for cell in cells if (found := stated_rating(cell)) and not found[1])
    numbers = [found[0] for found in map(stated_rating, counts.elements()) if found]
    anchors = anchors_in(header)
    ends = _stated_ends(header, anchors)
    is_recommendation = name.has("recommend") or bool(_NET_PROMOTER.search(name.wording))
    if not ends and _SCHOOL_MARK.search(name.wording):
        ends, anchors = (1, 6), anchors or {1: 1}
    if not ends and is_recommendation:
        # Forms also ask this from 1 to 5, and so many answers on the longer scale would not all lie there.
        is_short = len(numbers) >= _ENOUGH_TO_MISS_NO_STEP and set(numbers) <= {1, 2, 3, 4, 5}
        if is_short and not _NET_PROMOTER.search(name.wording):
            return None
        ends = 0, 10
    if not (ends := ends or _usual_ends(numbers)) or _BELOW_ZERO.search(header):
        return None
    low, high = ends
    if not _are_outliers([number for number in numbers if number > high and number not in anchors], numbers):
        return None
    # The cells may explain themselves: "1 - Very satisfied".
    told = {number: worth for cell in counts for number, worth in anchors_in(cell).items()} | anchors
    if not (worths := sorted((n, worth) for n, worth in told.items() if worth and low <= n <= high)):
        # In German, a "Note" is often a school mark, of which 1 is the best.
        may_be_mark = "note" in name.wording.split() and any(map(_GERMAN.search, neighbours))
        if anchors or may_be_mark or asks_about_a_fault(header):
            return None
    rises = {(2 * n > low + high) == (worth > 0) for n, worth in worths[:1] + worths[-1:] if 2 * n != low + high}
    if len(rises) > 1:
        return None
    if rises == {False}:
        return Scale(worst=high, best=low)
    is_stars = high == _STARS and bool(_STAR.search(name.wording))
    return Scale(low, high, is_recommendation=is_recommendation and high == 10, is_plain=is_stars or not numbers)


def _stated_ends(header: str, anchors: Mapping[int, int]) -> tuple[int, int] | None:
    if span := _SPAN.search(header):
        return int(span[1] or 1), int(span[2])
    # Beside the two ends, "9 = no answer" is no part of the scale.
    numbers = [number for number, worth in anchors.items() if worth]
    numbers = numbers if len(numbers) > 1 else list(anchors)
    if len(numbers) > 1 and min(numbers) <= 1 and max(numbers) > 2:
        return min(numbers), max(numbers)
    return (1, max(numbers)) if numbers and max(numbers) >= _STARS else None


def _usual_ends(numbers: list[float]) -> tuple[int, int] | None:
    """The smallest usual scale that holds these ratings, if they come near enough to its top to rule out others."""
    highest = max(numbers, default=0)
    if _are_outliers([number for number in numbers if number > _STARS], numbers):
        return 1, _STARS
    if highest <= 7:
        is_seven = highest == 7 and len(numbers) >= _ENOUGH_TO_MISS_NO_STEP and all(map(float.is_integer, numbers))
        return (1, 7) if is_seven else None
    if _are_outliers([number for number in numbers if number > 10], numbers):
        return 0, 10
    if highest <= 50:
        return None if any(number % 5 for number in numbers) else (10, 50)  # Stars without their decimal point.
    return 0, 100


def _are_outliers(some: list[float], numbers: list[float]) -> bool:
    """A stray value must not change the meaning of all the others."""
    return len(some) <= len(numbers) // 100


def rating(cell: str, scale: Scale | None) -> float | None:
    """In stars from 1 to 5. A cell that states its own scale is believed."""
    number, stated = stated_rating(cell) or (-1, None)
    if stated and not (scale and stated == max(scale.worst, scale.best)):
        scale = Scale(1 if stated <= _STARS else 0, stated)
    return scale.stars(number) if scale else None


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


def anchors_in(text: str) -> dict[int, int]:
    """Each number that is explained, with 1 if it is good, -1 if it is bad, and 0 if its words do not tell."""
    text = folded(text)
    labels = {int(one or other): label for label, one, other in _LABEL_FIRST.findall(text)}
    if len(labels) < 2 or re.search(r"[0-9]\s*=", text):
        labels = {
            int(number): label
            for number, means, label in _NUMBER_FIRST.findall(text)
            if means or (len(label.split()) <= _BARE_LABEL_WORDS and _worth(label))
        }
    counts_good = not asks_about_a_fault(text)
    return {number: _worth(label) or (_amount(label) if counts_good else 0) for number, label in labels.items()}


def asks_about_a_fault(text: str) -> bool:
    """As in "Rate the difficulty", where more may well be worse."""
    text = folded(text)
    return bool(_BAD.search(text)) and not _GOOD.search(text)


def _worth(label: str) -> int:
    worth = -1 if _BAD.search(label) else 1 if _GOOD.search(label) else 0
    return -worth if _NOT.search(label) else worth


def _amount(label: str) -> int:
    return -1 if _NOT.search(label) or _LITTLE.search(label) else 1 if _MUCH.search(label) else 0
