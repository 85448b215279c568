"""A Selection's articles counted by one property or another. Each count comes with the Selection that lists it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db.models import Count, Min, QuerySet

from socialminer.corpus.annotations.models import Tag, Tagging
from socialminer.corpus.db import id_arrays, id_list
from socialminer.corpus.models import LEADS_OUTSIDE, Article, Author, Link, Outlet, Story
from socialminer.corpus.select.columns import ColumnTable
from socialminer.corpus.select.selection import UNKNOWN, Selection

SENTIMENTS = {"positive": "Positive", "neutral": "Neutral", "negative": "Negative", UNKNOWN: "Not rated"}
LEAST_WITH_CHANNEL = 0.1  # With fewer, a split by channel would only repeat the totals under "Unknown".
_PROPERTIES = ("channel", "language", "country")
_MOST_LOOKED_UP = 30_000  # For more articles, it is quicker to read all the links in their range.


@dataclass(frozen=True)
class Part:
    label: str
    count: int
    selection: Selection


def by_property(selection: Selection) -> dict[str, list[Part]]:
    """By channel, language and country, in one pass. The parts of each add up to the whole."""
    table = _table(selection)
    counts = {name: {value or UNKNOWN: count for value, count in table.counts(name)} for name in _PROPERTIES}
    return {
        name: [Part(property_label(value), n, selection.but(**{name: value})) for value, n in ranked(found)]
        for name, found in counts.items()
    }


def property_label(value: str) -> str:
    if value == UNKNOWN:
        return "Unknown"
    return value.upper() if len(value) <= 3 else value.title() if value.islower() else value


def ranked(counts: Mapping[Any, int]) -> list[tuple[Any, int]]:
    return sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))


def by_outlet(selection: Selection, limit: int) -> list[Part]:
    return named(selection, "outlet", Outlet.objects.all(), _table(selection).largest("outlet", limit))


def by_author(selection: Selection, limit: int) -> list[Part]:
    return named(selection, "author", Author.objects.all(), _table(selection).largest("author", limit))


def by_story(selection: Selection, limit: int) -> list[Part]:
    muted = selection.domain.stories.filter(muted=True).count()
    counts = _table(selection).largest("story", limit + muted)
    return named(selection, "story", Story.objects.filter(muted=False), counts)[:limit]


def by_source(selection: Selection, limit: int) -> list[Part]:
    """An article that several sources supplied counts for each."""
    counts: Counter[int] = Counter()
    for sources, count in _table(selection).counts("sources"):
        counts.update(dict.fromkeys(map(int, sources.split()), count))
    return named(selection, "source", selection.domain.sources.all(), ranked(counts)[:limit])


def by_tag(selection: Selection, limit: int) -> list[Part]:
    return _by_tags(selection, Tag.objects.filter(domain=selection.domain), limit)


def by_category(selection: Selection, limit: int) -> list[Part]:
    """By the tags that reports may show."""
    return _by_tags(selection, Tag.objects.filter(domain=selection.domain, reported=True), limit)


def _by_tags(selection: Selection, tags: QuerySet[Tag], limit: int) -> list[Part]:
    if not tags.exists():
        return []
    given, tagged = id_arrays(Tagging.objects.filter(tag__in=tags, removed=False).values("tag", "article"))
    counts = ColumnTable({"id": tagged, "tag": given}, {}).take(np.isin(tagged, _table(selection).ids))
    return named(selection, "tag", tags, counts.largest("tag", limit))


def outside_links(selection: Selection, limit: int) -> list[Part]:
    """Addresses that the domain does not hold, labelled by URL. Those cited by most outlets come first.

    One outlet's footer link would otherwise top the list, so a link needs citers in two outlets.
    """
    outside = Link.objects.filter(LEADS_OUTSIDE, domain=selection.domain)
    table = _table(selection)
    if not len(table):
        return []
    near = outside.filter(source__gte=int(table.ids[0]), source__lte=int(table.ids[-1]))
    if len(table) <= _MOST_LOOKED_UP:
        near = outside.filter(source__in=id_list(table.ids.tolist()))
    keys, citers = id_arrays(near.values("target_key", "source"))
    rows = np.searchsorted(table.ids, citers)
    selected = table.ids[rows] == citers
    distinct, places = np.unique(keys[selected], return_inverse=True)
    cited = ColumnTable({"id": citers[selected], "key": places, "outlet": table["outlet"][rows[selected]]}, {})
    (by_article, _), _ = cited.groups("key", "id")
    (by_outlet, _), _ = cited.take(cited["outlet"] > 0).groups("key", "outlet")
    articles, outlets = (np.bincount(found, minlength=len(distinct)) for found in (by_article, by_outlet))
    shared = np.flatnonzero((articles > 1) & (outlets != 1))
    best = shared[np.lexsort((-articles[shared], -outlets[shared]))[:limit]]
    top = dict(zip(distinct[best].tolist(), articles[best].tolist(), strict=True))
    cited_by_key = Link.objects.filter(domain=selection.domain, target_key__in=top).exclude(url="")
    addresses = dict(cited_by_key.values_list("target_key").annotate(Min("url")))
    parts = [Part(addresses[key], count, selection.but(link=key)) for key, count in top.items() if key in addresses]
    return sorted(parts, key=lambda part: -part.count)


def copies_of(articles: Iterable[Article], among: Selection) -> dict[int, Part]:
    """By article id, each syndicated article together with its copies."""
    keys = {article.pk: article.copy_key for article in articles if article.copy_key is not None}
    # Found by key first: given the domain too, a planner may walk all of its articles.
    found = Article.objects.filter(copy_key__in=set(keys.values())).values_list("pk", flat=True)
    rows = among.articles(found)
    sizes = dict(rows.order_by().values_list("copy_key").annotate(Count("pk")))
    return {
        pk: Part("copies", sizes[key], among.but(copy_key=key)) for pk, key in keys.items() if sizes.get(key, 0) > 1
    }


def _table(selection: Selection) -> ColumnTable:
    """One for all the facets, so that a page reads it once."""
    return selection.table("story", "outlet", "author", "sources", *_PROPERTIES)


def named(selection: Selection, field: str, rows: QuerySet[Any], counts: list[tuple[int, int]]) -> list[Part]:
    """Within a filter on the same field, only its own value can be listed exactly."""
    names = dict(rows.filter(pk__in=[pk for pk, _ in counts]).values_list("pk", "name"))
    chosen = getattr(selection, field)
    return [
        Part(names[pk], n, selection.but(**{field: pk})) for pk, n in counts if pk in names and chosen in (None, pk)
    ]
