"""A Selection's filters in words, its dates and query apart."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from socialminer.accounts.models import User
from socialminer.corpus import brands
from socialminer.corpus.models import RivalStory
from socialminer.corpus.select.facets import SENTIMENTS, property_label
from socialminer.corpus.select.selection import NO_STORY, Selection

_FIXED = {
    ("starred", True): "Starred",
    ("noted", True): "With a note",
    ("undated", True): "Undated",
    ("own", "without"): "Without own accounts",
    ("own", "only"): "Own accounts only",
    ("copies", "originals"): "Originals only",
    ("copies", "copies"): "Copies only",
    ("story", NO_STORY): "In no story",
    ("brand", brands.ANY): "Any compared brand",
    ("brand", brands.SEVERAL): "Two or more brands",
}


def filter_labels(
    selection: Selection, user: User | None = None, *, for_each_brand: bool = False
) -> Iterator[tuple[str, str]]:
    """Each field that is set, and its label. With `for_each_brand`, the selection is applied to each in turn."""
    domain = selection.domain
    yield from ((name, label) for (name, value), label in _FIXED.items() if getattr(selection, name) == value)
    names = {one.key: one.name for one in brands.brands_of(domain)}
    if selection.brand and ("brand", selection.brand) not in _FIXED:
        yield "brand", f"Brand: {names.get(selection.brand, 'removed')}"
    if selection.not_about:
        yield "not_about", f"Not about {names.get(selection.not_about, 'the compared brands')}"
    for name in ("channel", "language", "country"):
        if value := getattr(selection, name):
            yield name, f"{name.title()}: {property_label(value)}"
    if selection.sentiment:
        own = brands.brands_of(domain)[0]
        is_implied = own.is_named and not for_each_brand and selection.brand in ("", brands.ANY, brands.SEVERAL)
        whose = f" towards {own.name}" if is_implied else ""
        yield "sentiment", f"Sentiment{whose}: {SENTIMENTS.get(selection.sentiment, selection.sentiment)}"
    named: list[tuple[str, str, QuerySet[Any]]] = [
        ("story", "Story", domain.stories.all()),
        ("rival_story", "Story", RivalStory.objects.filter(rival__domain=domain)),
        ("outlet", "Outlet", domain.outlets.all()),
        ("author", "Author", domain.authors.all()),
        ("source", "Source", domain.sources.all()),
        ("first_source", "First found by", domain.sources.all()),
        ("tag", "Tag", domain.tags.all()),
    ]
    for name, heading, rows in named:
        pk = getattr(selection, name)
        if pk is not None and (name, pk) not in _FIXED:
            yield name, f"{heading}: {rows.filter(pk=pk).first() or ('removed' if pk else 'none')}"
    if selection.sources:
        sources = list(domain.sources.filter(pk__in=selection.sources).values_list("name", flat=True))
        yield "sources", f"Sources: {', '.join(sorted(sources)) if len(sources) <= 3 else len(sources)}"
    if selection.other_than:
        yield "other_than", "Outside the leading stories"
    if selection.unread is not None:
        yield "unread", "Unread" if user is None or selection.unread == user.pk else "Unread by a colleague"
    if selection.link is not None:
        url = domain.links.filter(target_key=selection.link).values_list("url", flat=True).first()
        yield "link", f"Links to {url or 'an address'}"
    if selection.copy_key is not None:
        yield "copy_key", "One article and its copies"
    if selection.ids:
        yield "ids", "Chosen articles"
    if selection.moves:
        yield "moves", f"Would {'leave' if selection.moves == 'leaving' else 'arrive'} with the draft query"
