"""What templates need to show stories."""

from django import template

from socialminer.analysis.stories.listing import StoryCount
from socialminer.corpus.select.periods import Period
from socialminer.corpus.select.selection import Selection
from socialminer.web.links import selection_url, story_url

_CURVE_POINTS = 40

register = template.Library()
register.filter("story_page", story_url)


@register.filter
def on_page(selection: Selection, name: str) -> str:
    """`selection|on_page:"peak"` is that route's address for this selection."""
    return selection_url(name, selection)


@register.filter
def curve(row: StoryCount, period: Period) -> list[int]:
    """A story's counts over a period, in few enough points for a sparkline."""
    length = min(_CURVE_POINTS, len(period))
    values = [0] * length
    for day, count in row.daily.items():
        if day in period:
            values[(day - period.start).days * length // len(period)] += count
    return values
