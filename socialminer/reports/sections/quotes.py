"""What the analysts starred."""

from collections.abc import Iterator

from django.db.models import F

from socialminer.corpus.db import by_code_point, chunks
from socialminer.corpus.models import Article
from socialminer.reports.model import Item, Items, Panel
from socialminer.reports.sections.facts import Facts
from socialminer.reports.sections.parts import article_item
from socialminer.reports.text import clipped

PER_PANEL, MOST_QUOTES = 4, 24


def quotes(facts: Facts) -> Iterator[Panel]:
    starred = facts.selection.but(starred=True).articles().select_related("outlet", "author")
    count = starred.count()
    ties = F("published").asc(nulls_last=True), by_code_point("title"), by_code_point("lead"), "pk"
    chosen = starred.order_by(F("engagement").desc(nulls_last=True), *ties)[:MOST_QUOTES]
    note = f"The {MOST_QUOTES} with most engagement, of {count:,} chosen." if count > MOST_QUOTES else ""
    for page, articles in enumerate(chunks(chosen, PER_PANEL), 1):
        headline = "In their own words, continued" if page > 1 else "In their own words"
        yield Panel(
            f"quotes-{page}", "Quotes", headline, [Items("", list(map(_quote, articles)), quoted=True)], note=note
        )


def _quote(article: Article) -> Item:
    if article.title and not article.is_reply:
        text = "" if article.lead.startswith(article.title) else clipped(article.lead, 200)
        return article_item(article, f"“{clipped(article.title, 160)}”", text=text)
    return article_item(article, f"“{clipped(article.lead or article.headline, 240)}”")
