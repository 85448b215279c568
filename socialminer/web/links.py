"""Addresses of pages that many other pages link to."""

from collections.abc import Sequence

from django.urls import reverse

from socialminer.corpus.select.periods import Period
from socialminer.corpus.select.selection import Selection


def selection_url(name: str, selection: Selection) -> str:
    """The domain's route of that name, for this selection."""
    return f"{reverse(name, args=[selection.domain.slug])}?{selection.query_string()}".removesuffix("?")


def story_url(selection: Selection, story: int) -> str:
    """A story's page, for the same period and filters, so that it shows the count that led there."""
    address = reverse("story", args=[selection.domain.slug, story])
    return f"{address}?{selection.without('story').query_string()}".removesuffix("?")


def explore_url(selection: Selection) -> str:
    """The list of exactly these articles."""
    return selection_url("explore", selection)


def links_for(selection: Selection, bars: Sequence[Period]) -> list[str]:
    """The list behind each bar of a chart."""
    undated = explore_url(selection.without("start", "end"))
    return [f"{undated}{'&' if '?' in undated else '?'}from={bar.start}&to={bar.end}" for bar in bars]
