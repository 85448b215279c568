"""Which words and parts of words get a vector, how each is put to its teacher, and how common it is."""

import csv
import re
import unicodedata
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from socialminer.inference.static import INSIDE
from training.teachers import ENGLISH, MULTILINGUAL

# Only their words are counted. No set that topics or stories are measured on is among them.
TEXTS = ("hackernews", "opinion/train_news", "opinion/train_headlines", "opinion/train_tweets")
FEWEST_USES = 3
FIRST_WORD = 1996  # In the English teacher's vocabulary. Single characters come before it.
LANGUAGE_SHARE = 0.02  # About what one large language has of the text behind the multilingual vocabulary.
# Of the languages that the multilingual teacher was taught, these scripts write the most widely read.
SPACED_SCRIPTS = {"LATIN", "CYRILLIC", "GREEK", "ARABIC", "HEBREW", "DEVANAGARI", "HANGUL"}
UNSPACED_SCRIPTS = {"CJK", "HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA", "THAI"}
COMMON_ENDINGS = 60_000  # A rarer piece from inside a word says too little to be worth its room.

_ENGLISH_PIECE = re.compile(r"(##)?[a-z0-9]+|[!-~]")
# The teacher knows "école" only as the end of "l'école", but it is a word.
_AFTER_ELISION = re.compile(r"(?=.*[éèêô])[aeiouéh].{4,}")
_WORD = re.compile(r"https?://\S+|[@#]\w+|([^\W_]+)")


class Piece(NamedTuple):
    tokens: tuple[int, ...]  # Its teacher's.
    frequency: float  # Its share of running text.


def english_words(data: Path) -> Counter[str]:
    counts: Counter[str] = Counter()
    for name in TEXTS:
        with (data / f"{name}.csv").open(newline="", encoding="utf-8") as file:
            texts = {row.get("title") or row["text"] for row in csv.DictReader(file)}
        counts.update(filter(None, _WORD.findall(" ".join(sorted(texts)).lower())))
    return counts


def english_pieces(counts: Counter[str]) -> dict[str, Piece]:
    """The teacher's own pieces, and the frequent words that it knows only in parts."""
    own = {text: (token,) for text, token in ENGLISH.vocabulary().items() if _ENGLISH_PIECE.fullmatch(text)}
    words = [word for word, uses in counts.items() if uses >= FEWEST_USES and word.isascii() and word not in own]
    encodings = ENGLISH.tokenizer().encode_batch_fast(words, add_special_tokens=False)
    tokens = own | {word: tuple(encoding.ids) for word, encoding in zip(words, encodings, strict=True)}
    total = counts.total()
    # These texts are few and lean to some subjects. The teacher's vocabulary is in order of use in far more text.
    by_rank = {text: 0.1 / (token - FIRST_WORD + 3) if token >= FIRST_WORD else 1e-3 for text, (token,) in own.items()}
    return {text: Piece(ids, (counts[text] / total + by_rank.get(text, 0)) / 2) for text, ids in tokens.items()}


def multilingual_pieces() -> dict[str, Piece]:
    """In lower case, each with the token of its commonest spelling."""
    pieces: dict[str, Piece] = {}
    for token, (written, log_frequency) in enumerate(MULTILINGUAL.vocabulary()):
        if text := _spelling(written, token):
            first = pieces.get(text, Piece((token,), 0))
            pieces[text] = Piece(first.tokens, first.frequency + np.exp(log_frequency) / LANGUAGE_SHARE)
    return pieces


def script_of(letter: str) -> str:
    """Such as LATIN, CJK or DIGIT. All symbols count as one."""
    return "SYMBOL" if unicodedata.category(letter)[0] in "PS" else unicodedata.name(letter, "?").split()[0]


def _spelling(written: str, rank: int) -> str:
    """The piece as our vocabulary writes it, or nothing for one that is left out."""
    text = written.removeprefix("▁").lower()
    if len(text) == 1 and unicodedata.category(text) == "So":  # Emoji.
        return text
    scripts = set(map(script_of, text))
    if not text or not all(unicodedata.category(letter)[0] in "LM" for letter in text):
        return ""
    if scripts <= UNSPACED_SCRIPTS:
        return text
    if not scripts <= SPACED_SCRIPTS:
        return ""
    if written.startswith("▁") or _AFTER_ELISION.fullmatch(text):
        return text
    return INSIDE + text if rank < COMMON_ENDINGS or len(text) == 1 else ""
