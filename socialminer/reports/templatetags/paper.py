"""For the templates of the HTML report."""

from collections.abc import Mapping

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from socialminer.reports.formats import svg
from socialminer.reports.model import TimeChart

register = template.Library()
register.filter("zip", lambda first, second: zip(first, second, strict=True))


@register.simple_tag
def drawing(timeline: TimeChart, colors: Mapping[str, str], share: float) -> SafeString:
    """`share` is the part of the page's width that it gets."""
    height, labels = (250, 6) if share > 0.5 else (190, 5)
    return format_html(
        '<div style="padding-left: {}px"><svg role="img" aria-label="{}" width="100%" height="{}">{}</svg></div>',
        svg.gutter(timeline),
        timeline.title,
        height,
        mark_safe(svg.shapes(timeline, colors, height, labels)),
    )


@register.simple_tag(takes_context=True)
def linked(context: template.Context, text: str, link: str | None) -> str:
    """A number opens its list where the page has an `explore` address."""
    if link is None or not context.get("explore"):
        return text
    return format_html('<a class="r-count" href="{}?{}">{}</a>', context["explore"], link, text)
