"""Articles made ready for a list, with the words that matched marked."""

from collections.abc import Sequence

from django.utils.html import escape
from django.utils.safestring import SafeString

from socialminer.corpus import brands
from socialminer.corpus.models import Article, Body
from socialminer.corpus.select.selection import Selection
from socialminer.mining.query.matcher import Span, spans
from socialminer.mining.query.parser import parse
from socialminer.mining.query.tree import Query, any_of, exclusions

EXCERPT_LENGTH = 240
_BEFORE_MATCH = 70


def marking_query(selection: Selection) -> Query | None:
    """What explains why an article is in the list. For those that a draft would remove, it is the exclusion."""
    draft = parse(selection.draft) if selection.draft else None
    queries = [
        parse(selection.query) if selection.query else None,
        brands.brand_query(selection.domain, selection.brand) if selection.brand else None,
        exclusions(draft) if draft and selection.moves == "leaving" else draft,
    ]
    roots = [query.root for query in queries if query]
    return Query(any_of(roots)) if roots else None


def mark_matches(articles: Sequence[Article], query: Query | None) -> None:
    """Sets `marked_title` and `excerpt`, which kit/article.html shows."""
    if query is None:
        return
    texts = dict(Body.objects.filter(article__in=[one.pk for one in articles]).values_list("article", "text"))
    for article in articles:
        text = texts.get(article.pk, "")
        found = spans(query, text)
        excerpt = excerpt_around(text, found) if found else ""
        title = marked(article.title, spans(query, article.title, is_title=True))
        vars(article).update(marked_title=title or excerpt, excerpt=excerpt if title else "")


def marked(text: str, found: Sequence[Span]) -> SafeString:
    pieces, done = [], 0
    for start, end in found:
        pieces += [escape(text[done:start]), "<mark>", escape(text[start:end]), "</mark>"]
        done = end
    return SafeString("".join([*pieces, escape(text[done:])]))


def excerpt_around(text: str, found: Sequence[Span]) -> SafeString:
    first = found[0][0]
    start = 0 if first <= _BEFORE_MATCH else (text.find(" ", first - _BEFORE_MATCH, first) + 1 or first - _BEFORE_MATCH)
    end = start + EXCERPT_LENGTH
    inside = [(left - start, min(right, end) - start) for left, right in found if left < end]
    return SafeString(f"{'…' if start else ''}{marked(text[start:end], inside)}{'…' if end < len(text) else ''}")
