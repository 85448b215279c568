"""The tags and filters that pages are built from. docs/building-pages.md shows each in use."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from django import template
from django.template.defaultfilters import date as format_date
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.timezone import localtime

from socialminer.corpus.models import Article
from socialminer.web import charts
from socialminer.web.assets import plotly_url
from socialminer.web.icons import ICONS

register = template.Library()
register.filter("series_color", charts.series_color)

_NOTICE_ICONS = {"success": "check", "good": "check", "info": "info", "": "info"}


@register.simple_tag
def icon(name: str) -> SafeString:
    return format_html('<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="{}"/></svg>', ICONS[name])


@register.inclusion_tag("kit/chart.html")
def chart(chart: charts.Chart) -> dict[str, Any]:
    return {"chart": chart, "plotly_url": plotly_url()}


@register.simple_tag
def sparkline(values: Sequence[float | None], color: str = "", wide: bool = False) -> str:
    """The shape of a series, for beside the number that it belongs to. Blank days are left out."""
    if len(values) < 2 or all(value is None for value in values):
        return ""
    top = max(value or 0 for value in values) or 1
    points = [(x, round(20 - 19 * value / top, 1)) for x, value in enumerate(values) if value is not None]
    line = " ".join(f"{x},{y}" for x, y in points)
    return format_html(
        '<svg class="sparkline{}" viewBox="0 0 {} 20" preserveAspectRatio="none" aria-hidden="true"{}>'
        '<polygon class="area" points="{},20 {} {},20"/><polyline class="line" points="{}"/></svg>',
        " wide" if wide else "",
        len(values) - 1,
        format_html(' style="--color: {}"', color) if color else "",
        points[0][0],
        line,
        points[-1][0],
        line,
    )


@register.simple_tag
def meter(value: float | None, of: float | None = 1, color: str = "") -> SafeString:
    """A bar that is `value / of` full. It is decoration: put the number beside it."""
    share = min(max((value or 0) / of, 0), 1) if of else 0
    style = f"--share: {share:.1%}" + (f"; --color: {color}" if color else "")
    return format_html('<span class="meter" style="{}"></span>', style)


@register.simple_block_tag
def blank(content: str, title: str, symbol: str = "search") -> SafeString:
    return format_html('<div class="empty">{}<strong>{}</strong><div>{}</div></div>', icon(symbol), title, content)


@register.simple_block_tag
def notice(content: str, kind: str = "") -> SafeString:
    role = "alert" if kind in ("error", "bad") else "status"
    symbol = icon(_NOTICE_ICONS.get(kind, "alert"))
    return format_html('<div class="notice {}" role="{}">{}<div>{}</div></div>', kind, role, symbol, content)


@register.simple_tag
def current(value: object, wanted: object = True) -> SafeString:
    """Marks the tab, segment or menu entry that is showing."""
    return SafeString('aria-current="true"' if value == wanted else "")


@register.filter
def number(value: float | None) -> str:
    return f"{round(value):,}" if isinstance(value, int | float) else "–"


@register.filter
def counted(value: int, noun: str) -> str:
    """`3|counted:"story,stories"` is "3 stories"; with one form given, the plural adds an s."""
    singular, _, plural = noun.partition(",")
    return f"{number(value)} {singular if value == 1 else plural or singular + 's'}"


@register.filter
def percent(share: float | None) -> str:
    if not isinstance(share, int | float):
        return "–"
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


@register.filter
def day(value: date | None) -> str:
    return format_date(value, "j M Y") if value else "undated"


@register.filter
def published(article: Article) -> str:
    """The day, and the time in the domain's zone where one is known."""
    if not article.published or article.day_only:
        return day(article.day)
    return format_date(localtime(article.published), "j M Y, H:i")


@register.filter
def until(start: date | None, end: date | None) -> str:
    """A period, without repeating the month or year: "3 – 6 Mar 2014"."""
    if not start or not end:
        return f"From {day(start)}" if start else f"Until {day(end)}" if end else "All time"
    if start == end:
        return day(end)
    opening = "j M Y" if start.year != end.year else "j M" if start.month != end.month else "j"
    return f"{format_date(start, opening)} – {day(end)}"


@register.filter
def web_address(url: str) -> str:
    """An outside address that is safe in an href, or nothing."""
    return url if url.lower().startswith(("http://", "https://")) else ""
