"""Cut a query's text into lexemes, accepting the spellings of Brandwatch, Meltwater and Talkwalker."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from socialminer.mining.query.tree import QueryError

QUOTES = '"“”„‟«»＂″「」'
DEFAULT_DISTANCE = 4
MAX_DISTANCE = 200
FIELDS = {
    "title": "title", "intitle": "title", "raw": "raw",
    "site": "site", "author": "author", "language": "language", "lang": "language",
}  # fmt: skip
# Refused even with a space after the colon, where any other word is taken for prose.
_FOREIGN_FIELDS = ("url", "links", "city", "country", "region", "continent", "location", "ingress", "published")
_FOREIGN_OPERATOR = re.compile(r"!(?=\w|$)|(?:W|PRE|ADJ|WITHIN|NOT|NOTNEAR)/\d|(?:XOR|SENTENCE|ANDNOT)$")

_END = rf"(?=[\s()（）{{}}{QUOTES}]|$)"
_LEXEME = re.compile(
    rf"""(?P<skip> [\s\u200b\ufeff]+ | <<<.*?>>> | \^\d+(?:\.\d+)? )
       | (?P<open> [(（] ) | (?P<close> [)）] )
       | (?P<near> (?i: O?NEAR/\d+f? ){_END} | O?NEAR{_END} )
       | (?P<operator> (?i: AND|OR|NOT ){_END} | &&{_END} | \|\|?{_END} )
       | (?P<minus> [-−–](?=[^\s\-−–)]) )
       | (?P<field> (?i: {"|".join([*FIELDS, *_FOREIGN_FIELDS])} ): | [A-Za-z][A-Za-z_.]+:(?=[^\s/)]) )
       | (?P<phrase> \+{{0,2}} (?: [{QUOTES}][^{QUOTES}]*[{QUOTES}] | ‘[^‘]*?’(?!\w) | '[^']+'(?!\w) ) )
       | (?P<braces> \{{[^{{}}]*\}} )
       | (?P<slop> ~\d* )
       | (?P<word> [^\s()（）{{}}\[\]<>=|^~{QUOTES}]+ )
    """,
    re.VERBOSE | re.DOTALL,
)


@dataclass(frozen=True)
class Lexeme:
    kind: str  # ( ) AND OR NOT near field phrase word slop end
    text: str
    position: int
    exact_case: bool = False
    distance: int = 0
    ordered: bool = False


def lexemes(text: str) -> list[Lexeme]:
    found = [*_scan(text), Lexeme("end", "", len(text))]
    for index, lexeme in enumerate(found):
        if _is_plain_word(lexeme, found[index - 1], found[min(index + 1, len(found) - 1)]):
            found[index] = replace(lexeme, kind="word")
    return found


def _is_plain_word(lexeme: Lexeme, before: Lexeme, after: Lexeme) -> bool:
    """A small `and`, `or` or `not` that stands where no operator could."""
    if lexeme.kind not in ("AND", "OR", "NOT") or not lexeme.text.isalpha() or lexeme.text.isupper():
        return False
    nothing_before = before.kind not in (")", "phrase", "word", "slop")
    return after.kind in (")", "end", "AND", "OR", "near") or (nothing_before and lexeme.kind != "NOT")


def _scan(text: str) -> Iterator[Lexeme]:
    position = 0
    while position < len(text):
        match = _LEXEME.match(text, position)
        if not match:
            raise QueryError(_stray(text[position:]), position)
        if match.lastgroup != "skip":
            yield _lexeme(match.lastgroup or "", match[0], position)
        position = match.end()


def _lexeme(kind: str, text: str, position: int) -> Lexeme:
    match kind:
        case "open" | "close":
            return Lexeme("(" if kind == "open" else ")", text, position)
        case "operator":
            return Lexeme({"&": "AND", "|": "OR"}.get(text[0], text.upper()), text, position)
        case "minus":
            return Lexeme("NOT", text, position)
        case "near":
            ordered = text[0] in "Oo" or text[-1] in "Ff"
            return Lexeme("near", text, position, distance=_distance(text, position), ordered=ordered)
        case "slop":
            return Lexeme("slop", text, position, distance=_distance(text, position))
        case "field":
            if text[:-1].lower() not in FIELDS:
                problem = f"{text} is not supported; the fields are title:, site:, author: and language:"
                raise QueryError(problem, position)
            return Lexeme("field", FIELDS[text[:-1].lower()], position)
        case "phrase" | "braces":
            inside = text.lstrip("+")[1:-1]
            return Lexeme("phrase", inside, position, exact_case=text.startswith(("++", "{")))
    if re.match(r"O?NEAR/", text, re.IGNORECASE):
        raise QueryError("NEAR needs a number of words, as in NEAR/5", position)
    if _FOREIGN_OPERATOR.match(text):
        raise QueryError(f"{text} is not supported; use NOT or NEAR/5, or put it in quotation marks", position)
    return Lexeme("word", text.lstrip("+"), position, exact_case=text.startswith("++"))


def _distance(text: str, position: int) -> int:
    digits = re.sub(r"\D", "", text)
    distance = int(digits[:9]) if digits else DEFAULT_DISTANCE
    if distance > MAX_DISTANCE:
        raise QueryError(f"the greatest distance is {MAX_DISTANCE} words", position)
    return distance


def _stray(rest: str) -> str:
    if rest[0] in QUOTES:
        return "this quotation mark is never closed"
    if rest.startswith("<<<"):
        return "this comment is never closed with >>>"
    if rest[0] == "{":
        return "this { is never closed"
    return f"{rest[0]} is not supported; put quotation marks around text that holds it"
