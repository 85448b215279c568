"""Addresses of pages that many other pages link to."""

from django.urls import reverse

from socialminer.corpus.selection import Selection


def selection_url(name: str, selection: Selection) -> str:
    """The domain's route of that name, for this selection."""
    return f"{reverse(name, args=[selection.domain.slug])}?{selection.query_string()}".removesuffix("?")


def explore_url(selection: Selection) -> str:
    """The list of exactly these articles."""
    return selection_url("explore", selection)
