"""Write query texts from plain words. Whatever the words hold, they stay words and never become operators."""

import re
from collections.abc import Iterable

from .lexer import QUOTES
from .parser import parse
from .terms import MAX_PHRASE_WORDS, MAX_WORD_LENGTH
from .tokens import forms
from .tree import Query, wanted_terms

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
    unwanted = _any_of(exclusions)
    return (
        f"{text} NOT {unwanted}".strip()
        if unwanted and _is_closed(text)
        else every([text, unwanted and f"NOT {unwanted}"])
    )


def every(texts: Iterable[str]) -> str:
    """A query that requires all of the queries. Empty ones are left out."""
    return _join(texts, " AND ")


def either(texts: Iterable[str]) -> str:
    """A query that requires any of the queries. Empty ones are left out."""
    return _join(texts, " OR ")


def keywords(query: Query) -> list[str]:
    """The words and phrases that the query looks for, as typed but without `*`."""
    return list(dict.fromkeys(term.text.replace("*", "") for term in wanted_terms(query.root)))


def _join(texts: Iterable[str], operator: str) -> str:
    parts = [text.strip() for text in texts if text.strip()]
    return parts[0] if len(parts) == 1 else operator.join(f"({part})" for part in parts)


def _is_closed(text: str) -> bool:
    """Whether an exclusion can follow with no brackets added, and raise no doubt about its reach."""
    return not text.strip() or parse(f"{text} NOT x").warnings == parse(text).warnings == ()


def _any_of(phrases: Iterable[str]) -> str:
    quoted = list(dict.fromkeys(filter(None, map(quote, phrases))))
    return f"({' OR '.join(quoted)})" if len(quoted) > 1 else "".join(quoted)
