"""The word lists and examples that ship with the program, and the tokens that they are written in."""

import re
from functools import cache
from importlib.resources import files

from socialminer.mining.sentiment import LABELS

_NOISE = re.compile(r"https?://\S+|@\w+")
_HASHTAG = re.compile(r"#(\w+)")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_TOKEN = re.compile(
    r"[a-z]+(?:'[a-z]+)?|(?<!\S)(?:[:;]'?-?[()dp/]|<3)(?!\w)|[.,;:!?]|[\u2600-\u27bf\U0001f300-\U0001faff]"
)


def tone_tokens(passage: str) -> list[str]:
    """Lower-case words, emoticons, emoji and punctuation. Unlike a topic's words, the small ones matter here."""
    if "#" in passage or "@" in passage or "://" in passage:
        passage = _HASHTAG.sub(lambda tag: f" {_CAMEL.sub(' ', tag[1])}", _NOISE.sub(" ", passage))
    return _TOKEN.findall(passage.lower().replace("’", "'").replace("can't wait", "excited"))


@cache
def valences() -> dict[str, float]:
    """From -4 to 4: VADER's lexicon (Hutto and Gilbert, 2014), amended for talk about products and firms."""
    lexicon = (files("vaderSentiment") / "vader_lexicon.txt").read_text(encoding="utf-8")
    found = {word.lower(): float(value) for word, value, *_ in (line.split("\t") for line in lexicon.splitlines())}
    emoji = (files("vaderSentiment") / "emoji_utf8_lexicon.txt").read_text(encoding="utf-8")
    for symbol, description in (line.split("\t") for line in emoji.splitlines()):
        if len(symbol) == 1 and not symbol.isascii():
            found[symbol] = max(-3, min(sum(found.get(word, 0) for word in description.split()), 3))
    for value, *words in map(str.split, _lines("words")):
        found |= dict.fromkeys(words, float(value))
    return {word: value for word, value in found.items() if value}


@cache
def cues() -> dict[str, list[str]]:
    return {kind: words.split() for kind, _, words in (line.partition(":") for line in _lines("cues"))}


def bare_verdicts() -> list[str]:
    """Words such as "great" and "awful", which say that a text is praise or complaint but not of what."""
    return [word for kind in ("praise", "love", "joy", "dislike", "swearing") for word in cues()[kind]]


def strongest_line(passage: str, label: str) -> str:
    """The line to quote for a positive or a negative passage."""
    sign = 1 if label == "positive" else -1
    return max(passage.split("\n"), key=lambda line: sign * sum(valences().get(word, 0) for word in tone_tokens(line)))


def starter_examples() -> tuple[list[str], list[int]]:
    """Texts, and the index of each one's label."""
    examples = [(text, index) for index, label in enumerate(LABELS) for text in _lines(label)]
    return [text for text, _ in examples], [index for _, index in examples]


def _lines(name: str) -> list[str]:
    text = (files(__package__) / "starter" / f"{name}.txt").read_text(encoding="utf-8")
    return [line for line in text.splitlines() if not line.startswith("#")]
