from typing import Any

from django import template

from socialminer.analysis.tone.passages import passages_of
from socialminer.analysis.tone.tallies import ToneTally
from socialminer.analysis.tone.verdicts import verdicts
from socialminer.corpus import source_brands as files
from socialminer.corpus.brands import brands_by_source, brands_of
from socialminer.corpus.models import Article, Source
from socialminer.corpus.select.facets import SENTIMENTS, Part
from socialminer.corpus.select.selection import UNKNOWN

register = template.Library()


@register.filter
def net(value: float | None) -> str:
    """Net sentiment, from −100 to +100."""
    return "–" if value is None else f"{round(100 * value):+}".replace("-", "−").replace("+0", "0")


@register.filter
def share_of(part: Part, tally: ToneTally) -> float | None:
    return (tally.shares or {}).get(part.selection.sentiment)


@register.inclusion_tag("opinion/article.html", takes_context=True)
def article_opinion(context: template.Context, article: Article) -> dict[str, Any]:
    """The card that shows and corrects what an article says of each brand in it."""
    return {name: context.get(name) for name in ("domain", "can_change", "csrf_token")} | opinion_card(article)


def opinion_card(article: Article) -> dict[str, Any]:
    brands, rows = brands_of(article.domain), []
    for brand, found in verdicts(article.domain, [article.pk]).items():
        if verdict := found.get(article.pk):
            passage = passages_of([article.pk], brand, brands)[0].text if verdict.is_about else ""
            rows.append({"brand": brand, "verdict": verdict, "label": verdict.label or UNKNOWN, "passage": passage})
    return {"article": article, "opinions": rows, "brands": brands, "choices": SENTIMENTS}


@register.inclusion_tag("compare/source_brand.html", takes_context=True)
def source_brand(context: template.Context, source: Source) -> dict[str, Any]:
    """The box that shows and changes which brand a file is for."""
    domain = context["domain"]
    if not brands_of(domain)[0].is_named:
        return {}
    present = brands_by_source(domain).get(source.pk)
    return {name: context.get(name) for name in ("domain", "can_change", "csrf_token", "request")} | {
        "source": source,
        "present": present,
        "choice": files.choice_of(domain, present),
        "choices": files.choices(domain, present),
    }


@register.inclusion_tag("compare/unclear_files.html", takes_context=True)
def unclear_files(context: template.Context) -> dict[str, Any]:
    """Asks about the files whose brand could not be worked out."""
    shared = {name: context.get(name) for name in ("domain", "can_change", "csrf_token", "request")}
    return shared | {"files": files.unclear_files(context["domain"])}
