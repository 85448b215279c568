"""Tags for pages that show a query or link to a Selection."""

from collections.abc import Sequence
from typing import Any

from django import template
from django.template import Context

from socialminer.corpus.annotations.marks import marks_of
from socialminer.corpus.models import Article
from socialminer.corpus.select.facets import LEAST_WITH_CHANNEL, Part
from socialminer.corpus.select.selection import UNKNOWN
from socialminer.mining.query.explain import reading
from socialminer.mining.query.tree import QueryError
from socialminer.web.links import explore_url, selection_url
from socialminer.wording import listed

register = template.Library()
register.filter("explore", explore_url)
register.filter("reading", reading)
register.simple_tag(selection_url, name="selection_url")

_SHOWN_AROUND = 40


@register.inclusion_tag("query/problem.html")
def query_problem(text: str, error: QueryError) -> dict[str, Any]:
    """The error, under the stretch of the query where it is."""
    at = error.position
    start, end = max(at - _SHOWN_AROUND, 0), at + _SHOWN_AROUND
    before = f"…{text[start:at]}" if start else text[:at]
    after = f"{text[at + 1 : end]}…" if len(text) > end else text[at + 1 :]
    return {"error": error, "before": before, "at": text[at : at + 1].strip() or "\u00a0", "after": after}


@register.inclusion_tag("explore/article_marks.html", takes_context=True)
def article_marks(context: Context, article: Article) -> dict[str, Any]:
    """The card with an article's star, read mark, tags and notes."""
    vars(article)["marks"] = marks_of([article.pk], context["request"].user)[article.pk]
    shared = {name: context.get(name) for name in ("domain", "can_change", "csrf_token", "request")}
    return shared | {"article": article, "tags": context["domain"].tags.order_by("name")}


@register.filter
def short_address(url: str) -> str:
    return url.split("://", 1)[-1].removeprefix("www.").rstrip("/")


@register.filter
def either(names: Sequence[str]) -> str:
    return listed(names, "or")


@register.filter
def largest(parts: list[Part]) -> int:
    return max(part.count for part in parts)


@register.filter
def tell_channels(parts: list[Part]) -> bool:
    """Whether enough of them have a channel for a split to say more than "Unknown"."""
    known = sum(part.count for part in parts if part.selection.channel != UNKNOWN)
    return known > 0 and known >= LEAST_WITH_CHANNEL * sum(part.count for part in parts)


@register.filter
def signed(value: float | None) -> str:
    return "–" if value is None else f"{value:+,.1f}".replace("-", "−")


@register.filter
def signed_percent(change: float | None) -> str:
    return "–" if change is None else f"{change:+,.0%}".replace("-", "−")
