"""A Selection's articles counted by one property or another. Each count comes with the Selection that lists it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Min, QuerySet

from socialminer.corpus.models import Article, Author, Link, Outlet, Sighting, Story
from socialminer.corpus.selection import UNKNOWN, Selection
from socialminer.corpus.sql import id_list
from socialminer.corpus.workbench.models import RivalSentiment, Tag, Tagging

SENTIMENTS = {"positive": "Positive", "neutral": "Neutral", "negative": "Negative", UNKNOWN: "Not rated"}
_PROPERTIES = ("channel", "language", "country", "sentiment")


@dataclass(frozen=True)
class Part:
    label: str
    count: int
    selection: Selection


def by_property(selection: Selection) -> dict[str, list[Part]]:
    """By channel, language, country and sentiment, in one pass. The parts of each add up to the whole."""
    counts: dict[str, Counter[str]] = {name: Counter() for name in _PROPERTIES}
    for *values, count in selection.articles().values_list(*_PROPERTIES).annotate(Count("pk")):
        for name, value in zip(_PROPERTIES, values, strict=True):
            counts[name][value or UNKNOWN] += count
    if selection.rival is not None:
        rated = RivalSentiment.objects.filter(rival=selection.rival, article__in=selection.articles())
        towards = Counter(dict(rated.exclude(sentiment="").values_list("sentiment").annotate(Count("pk"))))
        counts["sentiment"] = towards + Counter({UNKNOWN: counts["sentiment"].total() - towards.total()})
    parts = {
        name: [Part(property_label(name, value), n, selection.but(**{name: value})) for value, n in ranked(found)]
        for name, found in counts.items()
    }
    parts["sentiment"].sort(key=lambda part: list(SENTIMENTS).index(part.selection.sentiment))
    return parts


def property_label(name: str, value: str) -> str:
    if name == "sentiment":
        return SENTIMENTS.get(value, value)
    if value == UNKNOWN:
        return "Unknown"
    return value.upper() if len(value) <= 3 else value.title() if value.islower() else value


def ranked(counts: Mapping[Any, int]) -> list[tuple[Any, int]]:
    return sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))


def by_outlet(selection: Selection, limit: int) -> list[Part]:
    return _named(selection, "outlet", Outlet.objects.all(), _top(selection.articles(), "outlet", limit))


def by_author(selection: Selection, limit: int) -> list[Part]:
    return _named(selection, "author", Author.objects.all(), _top(selection.articles(), "author", limit))


def by_story(selection: Selection, limit: int) -> list[Part]:
    muted = selection.domain.stories.filter(muted=True).count()
    counts = _top(selection.articles(), "story", limit + muted)
    return _named(selection, "story", Story.objects.filter(muted=False), counts)[:limit]


def by_source(selection: Selection, limit: int) -> list[Part]:
    """An article that several sources supplied counts for each."""
    sources = selection.domain.sources.all()
    sightings = Sighting.objects.filter(article__in=selection.articles())
    return _named(selection, "source", sources, _top(sightings, "source", limit, Count("article", distinct=True)))


def by_tag(selection: Selection, limit: int) -> list[Part]:
    tags = Tag.objects.filter(domain=selection.domain)
    if not tags.exists():
        return []
    taggings = Tagging.objects.filter(tag__in=tags, removed=False, article__in=selection.articles())
    return _named(selection, "tag", tags, _top(taggings, "tag", limit))


def outside_links(selection: Selection, limit: int) -> list[Part]:
    """Addresses that the domain does not hold, labelled by URL. Those cited by most outlets come first.

    One outlet's footer link would otherwise top the list, so a link needs citers in two outlets.
    """
    links = Link.objects.filter(domain=selection.domain, kind=Link.Kind.CITES, target=None).exclude(url="")
    if not links.exists():
        return []
    rows = links.filter(source__in=selection.articles()).values_list("target_key")
    cited = rows.annotate(
        address=Min("url"), articles=Count("source", distinct=True), outlets=Count("source__outlet", distinct=True)
    )
    top = cited.filter(articles__gt=1).exclude(outlets=1).order_by("-outlets", "-articles", "address")[:limit]
    parts = [Part(address, articles, selection.but(link=key)) for key, address, articles, _ in top]
    return sorted(parts, key=lambda part: -part.count)


def copies_of(articles: Iterable[Article], among: Selection) -> dict[int, Part]:
    """By article id, each syndicated article together with its copies."""
    keys = {article.pk: article.copy_key for article in articles if article.copy_key is not None}
    # Found by key first: given the domain too, a planner may walk all of its articles.
    found = Article.objects.filter(copy_key__in=set(keys.values())).values_list("pk", flat=True)
    rows = among.articles().filter(pk__in=id_list(found))
    sizes = dict(rows.order_by().values_list("copy_key").annotate(Count("pk")))
    return {
        pk: Part("copies", sizes[key], among.but(copy_key=key)) for pk, key in keys.items() if sizes.get(key, 0) > 1
    }


def _top(rows: QuerySet[Any], column: str, limit: int, count: Count | None = None) -> list[tuple[int, int]]:
    # NULL is dropped afterwards: a condition on the column would draw the planner to its index, across all domains.
    groups = rows.values_list(column).annotate(n=count or Count("*")).order_by("-n", column)[: limit + 1]
    return [(pk, n) for pk, n in groups if pk is not None][:limit]


def _named(selection: Selection, field: str, named: QuerySet[Any], counts: list[tuple[int, int]]) -> list[Part]:
    """Within a filter on the same field, only its own value can be listed exactly."""
    names = dict(named.filter(pk__in=[pk for pk, _ in counts]).values_list("pk", "name"))
    chosen = getattr(selection, field)
    return [
        Part(names[pk], n, selection.but(**{field: pk})) for pk, n in counts if pk in names and chosen in (None, pk)
    ]
