"""Terms that mark a selection. They are picked from a sample, and then counted exactly."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta

from socialminer.corpus.facets import Part
from socialminer.corpus.models import Article
from socialminer.corpus.paging import spread_ids
from socialminer.corpus.periods import Period
from socialminer.corpus.selection import Selection
from socialminer.corpus.sql import id_list
from socialminer.mining.contrast import Distinctive, distinctive_terms
from socialminer.mining.query.compose import keywords
from socialminer.mining.query.parser import parse
from socialminer.mining.text.titles import bare_title

SAMPLE_SIZE = 1500
RECENT_DAYS = 7
BASELINE_DAYS = 28


@dataclass(frozen=True)
class RisingTerms:
    period: Period
    terms: list[Part]


def sample(selection: Selection, size: int = SAMPLE_SIZE) -> list[str]:
    """Evenly spread over time."""
    return headlines(spread_ids(selection, size))


def headlines(ids: Iterable[int]) -> list[str]:
    """Or the starts of untitled posts."""
    rows = Article.objects.filter(pk__in=id_list(ids)).values_list("title", "lead", "outlet__name")
    return [bare_title(title, outlet or "") if title else lead for title, lead, outlet in rows]


def words_of(*queries: str) -> list[str]:
    return [word for text in queries if text for word in keywords(parse(text))]


def counted(selection: Selection, terms: Iterable[Distinctive]) -> list[Part]:
    narrowed = ((term.label, selection.searching(term.query)) for term in terms if term.query)
    parts = [Part(label, one.count(), one) for label, one in narrowed]
    return sorted((part for part in parts if part.count), key=lambda part: -part.count)


def rising_terms(selection: Selection, limit: int) -> RisingTerms | None:
    """The selection's latest days against the four weeks before them, whether or not those are selected."""
    days = [day for day in selection.daily_counts() if day <= selection.domain.today()]
    if not days or days[0].year == 1:
        return None
    # Where the selection is all there is, its first half has to serve as the baseline.
    length = (days[-1] - days[0]).days + 1
    length = min(RECENT_DAYS, length if selection.start else max(length // 2, 1))
    recent = selection.but(start=days[-1] - timedelta(length - 1), end=days[-1])
    earlier = selection.but(start=days[-1] - timedelta(length + BASELINE_DAYS - 1), end=days[-1] - timedelta(length))
    terms = distinctive_terms(
        sample(recent),
        sample(earlier),
        language=selection.domain.language,
        ignore=words_of(selection.domain.query_text, selection.query),
        limit=limit,
    )
    return RisingTerms(Period(days[-1] - timedelta(length - 1), days[-1]), counted(recent, terms))
