"""Write query texts from plain words. Whatever the words hold, they stay words and never become operators."""

import re
from collections.abc import Iterable

from socialminer.mining.query.lexer import QUOTES
from socialminer.mining.query.parser import MAX_PHRASE_WORDS, MAX_WORD_LENGTH, parse
from socialminer.mining.query.tokens import forms
from socialminer.mining.query.tree import And, Field, Near, Node, Not, Query, Term, Together, wanted_terms

_SPECIAL = re.compile(f"[{QUOTES}*?ǂǁ]")


def quote(words: str) -> str:
    """A query that finds exactly these words in this order; empty if they hold nothing searchable."""
    text = " ".join(_SPECIAL.sub(" ", words).split())
    found = forms(text)
    if not 0 < len(found) <= MAX_PHRASE_WORDS or max(map(len, found)) > MAX_WORD_LENGTH:
        return ""
    return text if text.isalnum() and text.upper() not in ("AND", "OR", "NOT", "NEAR", "ONEAR") else f'"{text}"'


def from_names(name: str, spellings: Iterable[str] = (), exclusions: Iterable[str] = ()) -> str:
    """The name or any other spelling of it, and none of the exclusions."""
    wanted = _any_of([name, *spellings])
    return excluding(wanted, exclusions) if wanted else ""


def from_groups(groups: Iterable[Iterable[str]], *, require_all: bool = False) -> str:
    """Each group holds the forms of one term, of which any will do. Empty if no group has a searchable word."""
    return (" AND " if require_all else " OR ").join(filter(None, map(_any_of, groups)))


def excluding(text: str, exclusions: Iterable[str]) -> str:
    """The query `text`, less the articles that hold any of the exclusions."""
    return without(text, _any_of(exclusions))


def without(text: str, unwanted: str) -> str:
    """The query `text`, less what the query `unwanted` finds. That must be one term, or stand in brackets."""
    if not unwanted:
        return text
    needs_brackets = text.strip() and parse(f"{text} NOT x").warnings
    return f"({text}) NOT {unwanted}" if needs_brackets else f"{text} NOT {unwanted}".strip()


def written(node: Node) -> str:
    """A text that parses to this node, in brackets unless it is one term."""
    match node:
        case Term():
            return _scoped(node, quote(node.text) if node.text.isalnum() else _enclosed(node.text))
        case Together():
            return _scoped(node.parts[0], _enclosed(" ".join(part.text for part in node.parts))) + f"~{node.distance}"
        case Near():
            return f"({written(node.left)} {'ONEAR' if node.ordered else 'NEAR'}/{node.distance} {written(node.right)})"
        case Field():
            return f"{node.name}:({' OR '.join(map(_enclosed, node.values))})"
        case Not():
            return f"(NOT {written(node.part)})"
    return f"({(' AND ' if isinstance(node, And) else ' OR ').join(map(written, node.parts))})"


def every(texts: Iterable[str]) -> str:
    """A query that requires all of the queries. Empty ones are left out."""
    parts = [text.strip() for text in texts if text.strip()]
    return parts[0] if len(parts) == 1 else " AND ".join(f"({part})" for part in parts)


def keywords(query: Query) -> list[str]:
    """The words and phrases that the query looks for, as typed but without `*`."""
    return list(dict.fromkeys(term.text.replace("*", "") for term in wanted_terms(query.root)))


def _scoped(term: Term, text: str) -> str:
    if term.exact_case:
        text = f"raw:{text}"
    return f"title:{text}" if term.in_title else text


def _enclosed(text: str) -> str:
    return '"' + re.sub(f"[{QUOTES}]", " ", text) + '"'


def _any_of(phrases: Iterable[str]) -> str:
    quoted = list(dict.fromkeys(filter(None, map(quote, phrases))))
    return f"({' OR '.join(quoted)})" if len(quoted) > 1 else "".join(quoted)
