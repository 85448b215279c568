"""Turn one word or phrase of a query into a leaf of its tree."""

import re

from .lexer import Lexeme
from .tokens import UNSPACED, bare, forms, tokens
from .tree import Field, FieldName, QueryError, Term

MAX_WORD_LENGTH = 100
MAX_PHRASE_WORDS = 100

# Wildcards pass through the tokenizer disguised as two caseless letters that no query holds (African clicks).
_DISGUISE = str.maketrans("*?", "ǂǁ")
_REVEAL = str.maketrans("ǂǁ", "*?")
_QUESTION_MARK = re.compile(r"(?<![?])\?++(?!\w)")
_STAR_AFTER_UNSPACED = re.compile(rf"({UNSPACED.pattern})\*")


def term(lexeme: Lexeme, *, exact_case: bool, in_title: bool) -> Term | None:
    """None for mere punctuation, such as the & of `Marks & Spencer`."""
    text = lexeme.text
    if lexeme.kind == "word" and "://" not in text and _QUESTION_MARK.search(text):
        raise QueryError(
            "? stands for one letter only inside a word; remove it, or use * for any ending", lexeme.position
        )
    text = text.replace("?", " ") if "://" in text else _QUESTION_MARK.sub(" ", text)
    text = _STAR_AFTER_UNSPACED.sub(r"\1", text)
    words = [word.translate(_REVEAL) for word in forms(text.translate(_DISGUISE))]
    if len(words) > MAX_PHRASE_WORDS:
        raise QueryError(f"a phrase can have at most {MAX_PHRASE_WORDS} words", lexeme.position)
    for word in words:
        _check(bare(word), lexeme.position)
    if not words:
        return None
    exact_case = exact_case or lexeme.exact_case
    spelled = tuple(word if exact_case else word.casefold() for word in words)
    return Term(spelled, " ".join(lexeme.text.split()), exact_case, in_title)


def _check(word: str, position: int) -> None:
    if len(word) > MAX_WORD_LENGTH:
        raise QueryError(f"a word can have at most {MAX_WORD_LENGTH} letters", position)
    if "*" in word[:-1] or word[0] in "*?":
        raise QueryError("a wildcard cannot start a word, and * can only end one, as in charg*", position)
    if word.endswith("*") and len(word) < 3:
        raise QueryError("* needs at least two letters before it", position)


def field(name: FieldName, lexeme: Lexeme) -> Field:
    value = lexeme.text.strip().rstrip(",")
    if name == "site":
        value = re.sub(r"^(https?://)?(www\.|\*?\.)?", "", value.lower()).rstrip("/")
        if not re.fullmatch(r"[\w-]+(\.[\w-]+)*", value):
            raise QueryError("site: takes a host with no path or wildcard, as in site:example.com", lexeme.position)
    elif name == "language":
        value = re.split("[-_]", value.lower())[0]
        if not re.fullmatch("[a-z]{2,3}", value):
            raise QueryError("language: takes a code, as in language:en", lexeme.position)
    elif not tokens(value) or "*" in value:
        raise QueryError('author: takes a whole name, as in author:"Ada Lovelace"', lexeme.position)
    return Field(name, (value,))
