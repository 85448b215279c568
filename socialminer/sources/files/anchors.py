"""What a survey says that its numbers mean: "1 = very satisfied", "Poor (1)", "where 5 is the best"."""

import re

from socialminer.sources.files.names import folded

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

_NUMBER = r"(?<![\w.])([0-9]{1,3})(?![0-9])"
_LABEL = r"([^\W\d][^0-9,;()\[\]=?]{0,40})"
_MEANS = r"\s*[=:(]|\s*[-–]|\s+(?:is|being|means?|ist|bedeutet|etant|est|es|siendo)\b"
_NUMBER_FIRST = re.compile(rf"{_NUMBER}(?:\s?stars?)?(?:({_MEANS})\s*[\"“„']?|\s+){_LABEL}")
_LABEL_FIRST = re.compile(rf"{_LABEL}(?:\({_NUMBER}\)|=\s*{_NUMBER})")
_BARE_LABEL_WORDS = 3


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
