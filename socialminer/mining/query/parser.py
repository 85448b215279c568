"""Parse a query. From the tightest: NEAR, AND (also between bare words), OR; an exclusion covers its whole bracket."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import cast

from socialminer.mining.query.lexer import Lexeme, lexemes
from socialminer.mining.query.tokens import UNSPACED, bare, forms, tokens
from socialminer.mining.query.tree import (
    And,
    Field,
    FieldName,
    Near,
    Node,
    Not,
    Query,
    QueryError,
    Term,
    Together,
    all_of,
    any_of,
    negate,
    walk,
)

__all__ = ["Query", "QueryError", "parse"]

MAX_LENGTH = 30_000
MAX_TERMS = 2_000
MAX_DEPTH = 12
MAX_FIELDS = 200

_STARTS_OPERAND = ("(", "NOT", "field", "phrase", "word")

MAX_WORD_LENGTH = 100
MAX_PHRASE_WORDS = 100

# Wildcards pass through the tokenizer disguised as two caseless letters that no query holds (African clicks).
_DISGUISE = str.maketrans("*?", "ǂǁ")
_REVEAL = str.maketrans("ǂǁ", "*?")
_QUESTION_MARK = re.compile(r"(?<![?])\?++(?!\w)")
_STAR_AFTER_UNSPACED = re.compile(rf"({UNSPACED.pattern})\*")


@lru_cache(maxsize=256)
def parse(text: str) -> Query:
    if len(text) > MAX_LENGTH:
        raise QueryError(f"a query can have at most {MAX_LENGTH:,} characters", MAX_LENGTH)
    parser = _Parser(lexemes(text))
    root = parser.alternatives(_Scope())
    if parser.next.kind != "end":
        raise QueryError("this bracket was never opened", parser.next.position)
    if sum(isinstance(node, Field) for node in walk(root)) > MAX_FIELDS:
        raise QueryError(f"a query can have at most {MAX_FIELDS} separate lists of sites, authors or languages", 0)
    return Query(root, text, tuple(dict.fromkeys(parser.warnings)))


@dataclass(frozen=True)
class _Scope:
    """What the enclosing brackets and field names impose."""

    depth: int = 0
    in_title: bool = False
    exact_case: bool = False
    field: FieldName | None = None

    def deeper(self, lexeme: Lexeme) -> "_Scope":
        if self.depth == MAX_DEPTH:
            raise QueryError(f"brackets and NEAR can be nested at most {MAX_DEPTH} deep", lexeme.position)
        return replace(self, depth=self.depth + 1)


class _Parser:
    def __init__(self, found: list[Lexeme]) -> None:
        self.remaining = found[::-1]
        self.warnings: list[str] = []
        self.terms = 0

    @property
    def next(self) -> Lexeme:
        return self.remaining[-1]

    def take(self) -> Lexeme:
        lexeme = self.remaining.pop()
        if lexeme.kind in ("AND", "OR", "NOT") and lexeme.text.isalpha() and not lexeme.text.isupper():
            self.warnings.append(
                f"“{lexeme.text}” was read as the operator {lexeme.kind}. To find the word, put it in quotation marks."
            )
        return lexeme

    def alternatives(self, scope: _Scope) -> Node:
        groups = [self.conjunction(scope)]
        while self.next.kind == "OR":
            self.take()
            groups.append(self.conjunction(scope))
        if len(groups) == 1:
            return all_of(node for node, _ in groups[0])
        options: list[Node] = []
        exclusions: list[Node] = []
        for group in groups:
            wanted = [node for node, excluded in group if not excluded]
            if wanted:
                exclusions += [node for node, excluded in group if excluded]
            if len(wanted) > 1:
                self.warnings.append("OR meets AND without brackets: a b OR c was read as (a AND b) OR c.")
            if not wanted:
                self.warnings.append("OR NOT finds every article that lacks the term. To exclude it, remove the OR.")
            options.append(all_of(wanted or [node for node, _ in group]))
        if exclusions:
            self.warnings.append("OR meets NOT without brackets: a OR b NOT c was read as (a OR b) NOT c.")
        return all_of([any_of(options), *exclusions])

    def conjunction(self, scope: _Scope) -> list[tuple[Node, bool]]:
        """Each part, and whether it was written as an exclusion."""
        start, parts = self.next, []
        while True:
            excluded = self.next.kind == "NOT"
            if node := self.proximity(scope):
                parts.append((node, excluded))
            if self.next.kind == "AND":
                self.take()
            elif self.next.kind not in _STARTS_OPERAND:
                break
        if not parts:
            raise QueryError("there is no word to search for here", start.position)
        return parts

    def proximity(self, scope: _Scope) -> Node | None:
        negated, start = False, self.next
        while self.next.kind == "NOT":
            self.take()
            negated = not negated
        node = self.operand(scope)
        while self.next.kind == "near":
            near = self.take()
            scope = scope.deeper(near)
            node = Near(_side(node, near), _side(self.operand(scope), near), near.distance, near.ordered)
        if start.kind == "NOT" and node is None:
            raise QueryError("there is no word to exclude here", start.position)
        return negate(node) if node and negated else node

    def operand(self, scope: _Scope) -> Node | None:
        while self.next.kind == "field":
            scope = _within_field(scope, self.take())
        lexeme = self.next
        if lexeme.kind not in ("(", "phrase", "word"):
            place = "at the end" if lexeme.kind == "end" else f"before {lexeme.text}"
            raise QueryError(f"a word or phrase is missing {place}", lexeme.position)
        self.take()
        node = self.bracket(scope, lexeme) if lexeme.kind == "(" else self.leaf(scope, lexeme)
        if self.next.kind == "slop":
            return _together(node, lexeme, self.take())
        return node

    def bracket(self, scope: _Scope, opening: Lexeme) -> Node:
        node = self.alternatives(scope.deeper(opening))
        if self.next.kind != ")":
            raise QueryError("this bracket is never closed", opening.position)
        self.take()
        return node

    def leaf(self, scope: _Scope, lexeme: Lexeme) -> Node | None:
        self.terms += 1
        if self.terms > MAX_TERMS:
            raise QueryError(f"a query can have at most {MAX_TERMS:,} terms", lexeme.position)
        if lexeme.kind == "word" and lexeme.text.endswith(","):
            self.warnings.append("A comma does not mean OR: the words on both sides of it are required.")
        if scope.field:
            return field(scope.field, lexeme)
        term = _leaf(lexeme, exact_case=scope.exact_case, in_title=scope.in_title)
        if term is None and (lexeme.kind == "phrase" or lexeme.text in ("-", "−", "–")):
            problem = (
                "this phrase has no word" if lexeme.kind == "phrase" else "a minus must touch the word it excludes"
            )
            raise QueryError(problem, lexeme.position)
        return term


def _within_field(scope: _Scope, lexeme: Lexeme) -> _Scope:
    if scope.field or (scope.in_title and lexeme.text not in ("title", "raw")):
        raise QueryError("one field cannot stand inside another", lexeme.position)
    if lexeme.text == "title":
        return replace(scope, in_title=True)
    if lexeme.text == "raw":
        return replace(scope, exact_case=True)
    return replace(scope, field=cast(FieldName, lexeme.text))


def _side(node: Node | None, near: Lexeme) -> Node:
    if node is None or any(isinstance(part, And | Not | Field) for part in walk(node)):
        raise QueryError("each side of NEAR must be a word, a phrase or a list of them joined by OR", near.position)
    return node


def _together(node: Node | None, phrase: Lexeme, slop: Lexeme) -> Node:
    parts: list[Term] = []
    if isinstance(node, Term) and phrase.kind == "phrase" and slop.text != "~":
        for piece in node.text.split():
            if part := _leaf(replace(phrase, text=piece), exact_case=node.exact_case, in_title=node.in_title):
                parts.append(part)
    if len(parts) < 2:
        raise QueryError('fuzzy spelling is not supported; ~ needs a phrase and a number, as in "a b"~5', slop.position)
    return Near(parts[0], parts[1], slop.distance) if len(parts) == 2 else Together(tuple(parts), slop.distance)


def _leaf(lexeme: Lexeme, *, exact_case: bool, in_title: bool) -> Term | None:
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
