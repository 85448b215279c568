from typing import Any

from django import template

from socialminer.analysis.opinion.passages import passages_of
from socialminer.analysis.opinion.verdicts import verdicts
from socialminer.corpus.brands import brands_of
from socialminer.corpus.facets import SENTIMENTS
from socialminer.corpus.models import Article, Standing
from socialminer.corpus.selection import UNKNOWN, Selection

register = template.Library()


@register.filter
def net(value: float | None) -> str:
    """Net sentiment, from −100 to +100."""
    return "–" if value is None else f"{round(100 * value):+}".replace("-", "−").replace("+0", "0")


@register.inclusion_tag("opinion/article.html", takes_context=True)
def article_opinion(context: template.Context, article: Article) -> dict[str, Any]:
    """The card that shows and corrects what an article says of each brand in it."""
    return {name: context.get(name) for name in ("domain", "can_change", "csrf_token")} | opinion_card(article)


def opinion_card(article: Article) -> dict[str, Any]:
    brands, rows = brands_of(article.domain), []
    for brand in brands:
        verdict = verdicts([article.pk], brand)[article.pk]
        counts = article.standing == Standing.MENTION and not brand.rival
        if counts or verdict.label or Selection(article.domain, brand=brand.key, ids=(article.pk,)).count():
            passage = passages_of([article.pk], brand, brands)[0].text
            rows.append({"brand": brand, "verdict": verdict, "label": verdict.label or UNKNOWN, "passage": passage})
    return {"article": article, "opinions": rows, "choices": SENTIMENTS}
