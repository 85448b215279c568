"""Stored articles as passages about a brand."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from socialminer.corpus.brands import Brand
from socialminer.corpus.db import id_list
from socialminer.corpus.models import Article
from socialminer.mining.query.matcher import spans
from socialminer.mining.query.parser import parse
from socialminer.mining.query.tree import Query, any_of
from socialminer.mining.sentiment.passages import passage_about, without_name
from socialminer.mining.text.titles import bare_title


@dataclass(frozen=True, slots=True)
class Passage:
    article: int
    brand: Brand
    language: str
    text: str  # Empty if the article is only about other brands.
    evidence: str  # The text as a rater gets it.


def passages_of(ids: Iterable[int], brand: Brand, brands: Sequence[Brand]) -> list[Passage]:
    """In order of id."""
    names = partial(_names, parse(brand.query_text))
    roots = [parse(other.query_text).root for other in brands if other.key != brand.key]
    names_others = partial(_names, Query(any_of(roots))) if roots else None
    articles = Article.objects.filter(pk__in=id_list(ids)).order_by("pk")
    rows = articles.values_list("pk", "language", "title", "outlet__name", "body__text")
    found = []
    for pk, language, title, outlet, text in rows:
        headline = title if text and text.startswith(title) else bare_title(title, outlet or "")
        passage = passage_about(headline, text or "", names, names_others)
        found.append(Passage(pk, brand, language, passage, without_name(passage, brand.name)))
    return found


def _names(query: Query, text: str) -> bool:
    return bool(spans(query, text, is_title=True))
