"""What became of the sources' results: each service's reach, unique share and validity, and what was dropped."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import BigIntegerField, Case, Count, Exists, F, OuterRef, Q, QuerySet, TextField, Value, When

from socialminer.corpus.models import Article, Domain, Sighting, Source, Standing
from socialminer.monitoring.models import FEED, LINKS, FetchTask
from socialminer.sources.blogs.checking import Listing

OFF_SUBJECT = "Does not match the query"
_DROPPED = (Standing.REJECTED, Standing.CONTEXT)
_FEEDS = 0  # In place of a source's id: the ordinary feeds, taken together.


@dataclass(frozen=True, slots=True)
class SourceReach:
    """As in section 3.1 of the paper. Shares are of all the mentions that live sources found."""

    source: Source | None  # None for the feeds.
    mentions: int
    reach: float
    unique: float  # Found by no other.
    validity: float | None  # Of its search results, the share that are mentions. Feeds and links do not search.
    dropped: int


def source_reaches(domain: Domain) -> list[SourceReach]:
    """The widest reach first."""
    live = {source.pk: source for source in domain.sources.filter(collector__isnull=False).select_related("collector")}
    group_of = {pk: _FEEDS if s.kind == FEED and not s.collector.is_alert else pk for pk, s in live.items()}
    searches = [pk for pk, group in group_of.items() if group != _FEEDS]
    finder = Case(When(source__in=searches, then=F("source")), default=_FEEDS, output_field=BigIntegerField())
    sightings = Sighting.objects.filter(source__collector__isnull=False).annotate(finder=finder)
    mentions = sightings.filter(source__domain=domain, article__standing=Standing.MENTION)
    by_another = Exists(sightings.filter(article=OuterRef("article")).exclude(finder=OuterRef("finder")))
    found, alone = (
        Counter(dict(rows.values_list("finder").annotate(Count("article", distinct=True))))
        for rows in (mentions, mentions.filter(~by_another))
    )
    judged = _searched(domain).values_list("source", "article__standing").annotate(Count("article", distinct=True))
    counts = Counter({(source, standing): count for source, standing, count in judged})

    rows, everything = [], max(mentions.values("article").distinct().count(), 1)
    for group in set(group_of.values()):
        valid, dropped = counts[group, Standing.MENTION], sum(counts[group, standing] for standing in _DROPPED)
        validity = valid / (valid + dropped) if valid + dropped else None
        shares = found[group] / everything, alone[group] / everything
        rows.append(SourceReach(live.get(group), found[group], *shares, validity, dropped))
    return sorted(rows, key=lambda row: (-row.mentions, row.source.name if row.source else ""))


def mentions_by_source(source_ids: list[int]) -> dict[int, int]:
    counted = Sighting.objects.filter(source__in=source_ids, article__standing=Standing.MENTION)
    return dict(counted.values_list("source").annotate(Count("article", distinct=True)))


def feed_verdicts(source: Source) -> list[tuple[str, int]]:
    """How many of a service's valid results their blogs' feeds confirmed, no longer held, left out, or lacked."""
    checked = source.fetch_tasks.filter(kind=FetchTask.Kind.CHECK, verdict__in=list(Listing))
    counts = dict(checked.values_list("verdict").annotate(Count("pk")))
    return [(listing, counts[listing]) for listing in Listing if listing in counts]


def dropped_results(domain: Domain, source_id: int | None = None) -> QuerySet[Article]:
    """Each with its `reason`. A feed's entries on other subjects are no results, and are left out."""
    searched = _searched(domain).filter(article=OuterRef("pk"))
    if source_id:
        dropped = Q(Exists(searched.filter(source=source_id)), standing__in=_DROPPED)
    else:
        dropped = Q(standing=Standing.REJECTED) | Q(Exists(searched), standing=Standing.CONTEXT)
    return _with_reasons(domain.articles.filter(dropped))


def overruled_results(domain: Domain) -> QuerySet[Article]:
    return _with_reasons(domain.articles.filter(overruled=True, standing=Standing.MENTION))


def _searched(domain: Domain) -> QuerySet[Sighting]:
    """Sightings by a search for the own brand, as opposed to a rival's, a thread's replies or a feed's entries."""
    searching = ~Q(source__kind__in=(FEED, LINKS)) | Q(source__collector__is_alert=True)
    return Sighting.objects.filter(searching, source__domain=domain, batch__poll__brand="")


def _with_reasons(articles: QuerySet[Article]) -> QuerySet[Article]:
    reason = Case(When(rejected="", then=Value(OFF_SUBJECT)), default=F("rejected"), output_field=TextField())
    return articles.annotate(reason=reason)
