"""The tags and filters that pages are built from. docs/building-pages.md shows each in use."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from django import template
from django.forms import BoundField
from django.template.defaultfilters import date as format_date
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.timezone import localtime

from socialminer.corpus.models import Article
from socialminer.web import charts
from socialminer.web.assets import plotly_url
from socialminer.web.icons import ICONS
from socialminer.wording import counted, day, number, percent, until, web_address

register = template.Library()
register.filter("series_color", charts.series_color)
for _wording in (counted, day, number, percent, until, web_address):
    register.filter(_wording)

_NOTICE_ICONS = {"success": "check", "good": "check", "info": "info", "": "info"}


@register.simple_tag
def icon(name: str) -> SafeString:
    return format_html('<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="{}"/></svg>', ICONS[name])


@register.inclusion_tag("kit/chart.html")
def chart(chart: charts.Chart) -> dict[str, Any]:
    return {"chart": chart, "plotly_url": plotly_url()}


@register.inclusion_tag("kit/field.html")
def field(field: BoundField) -> dict[str, Any]:
    return {"field": field}


@register.simple_tag(takes_context=True)
def team_field(context: template.Context) -> str:
    """Carries the team that `team_of` found on to the form's target."""
    team = getattr(context["request"], "team", None)
    return format_html('<input type="hidden" name="team" value="{}">', team.pk) if team else ""


@register.simple_tag
def sparkline(values: Sequence[float | None], color: str = "", wide: bool = False) -> str:
    """The shape of a series, for beside the number that it belongs to. Blank days are shaded, as in charts."""
    if len(values) < 2 or all(value is None for value in values):
        return ""
    top = max(value or 0 for value in values) or 1
    line = area = blanks = ""
    for is_blank, stretch in groupby(enumerate(values), key=lambda point: point[1] is None):
        points = [(x, round(20 - 19 * (value or 0) / top, 1)) for x, value in stretch]
        if is_blank:
            left, right = max(points[0][0] - 1, 0), min(points[-1][0] + 1, len(values) - 1)
            blanks += f"M{left},0H{right}V20H{left}z"
        else:
            path = " ".join(f"{x},{y}" for x, y in points)
            line += f"M{path}h0"  # The empty stroke makes a dot of a lone day.
            area += f"M{points[0][0]},20 {path}V20z"
    return format_html(
        '<svg class="sparkline{}" viewBox="0 0 {} 20" preserveAspectRatio="none" aria-hidden="true"{}>'
        '<path class="blank" d="{}"/><path class="area" d="{}"/><path class="line" d="{}"/></svg>',
        " wide" if wide else "",
        len(values) - 1,
        format_html(' style="--color: {}"', color) if color else "",
        blanks,
        area,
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
def published(article: Article) -> str:
    """The day, and the time in the domain's zone where one is known."""
    if not article.published or article.day_only:
        return day(article.day)
    return format_date(localtime(article.published), "j M Y, H:i")


@register.filter
def adds_to(lead: str, title: str) -> bool:
    """Many feeds give the title again as the summary."""
    return "".join(filter(str.isalnum, lead)) not in "".join(filter(str.isalnum, title))
