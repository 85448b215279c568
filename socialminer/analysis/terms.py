"""Terms that mark a selection, or that may mark noise in it. They are picked from a sample, then counted exactly."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta

from socialminer.corpus.db import id_list
from socialminer.corpus.models import Article, Standing
from socialminer.corpus.queries import Draft
from socialminer.corpus.select import filters
from socialminer.corpus.select.facets import Part
from socialminer.corpus.select.paging import spread_ids
from socialminer.corpus.select.periods import Period
from socialminer.corpus.select.selection import Selection
from socialminer.mining.contrast import Distinctive, distinctive_terms
from socialminer.mining.query import compose
from socialminer.mining.query.compose import keywords
from socialminer.mining.query.parser import parse
from socialminer.mining.query.tree import Query, all_of, exclusions, wanted_parts
from socialminer.mining.sampling import spread
from socialminer.mining.text.titles import bare_title

SAMPLE_SIZE = 1500
RECENT_DAYS = 7
BASELINE_DAYS = 28

SHOWN = 12


@dataclass(frozen=True)
class RisingTerms:
    period: Period
    terms: list[Part]


@dataclass(frozen=True)
class SuspectTerm:
    label: str
    reason: str
    selection: Selection  # The mentions that excluding it would cost.
    count: int
    excluded: str  # The draft's text with the term excluded.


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


def noise_terms(draft: Draft) -> list[SuspectTerm]:
    """What the analyst hides or excludes says most about noise. After that, it is what is unlike the rest."""
    if not draft.text:
        return []
    kept = Selection(draft.domain, query=draft.text)
    suspects: dict[tuple[str, ...], SuspectTerm] = {}
    for reason, term in _candidates(draft, sample(kept, 3000)):
        if len(suspects) == SHOWN:
            break
        holding = kept.searching(term.query)
        if term.query and term.forms not in suspects and (count := holding.count()):
            excluded = compose.excluding(draft.text, term.forms)
            suspects[term.forms] = SuspectTerm(term.label, reason, holding, count, excluded)
    return list(suspects.values())


def _candidates(draft: Draft, kept: list[str]) -> Iterator[tuple[str, Distinctive]]:
    from socialminer.inference.static import encode_words
    from socialminer.mining.outliers import outlier_terms

    domain, subject = draft.domain, words_of(draft.text)
    known_noise = {"common in hidden articles": filters.one_of("standing", [Standing.HIDDEN])}
    if excluded := exclusions(query := parse(draft.text)):
        caught = filters.matching(domain.pk, Query(all_of([*wanted_parts(query), excluded.root])))
        visible = filters.one_of("standing", [Standing.MENTION, Standing.CONTEXT])
        known_noise["common in articles that are excluded"] = visible & caught
    for reason, clause in known_noise.items():
        if noise := headlines(spread(filters.passing(domain.pk, [clause]).ids.tolist(), SAMPLE_SIZE)):
            terms = distinctive_terms(noise, kept, language=domain.language, ignore=subject, limit=SHOWN, min_ratio=4)
            yield from ((reason, term) for term in terms)
    outliers = outlier_terms(kept, domain.language, subject, SHOWN, encode_words)
    yield from (("unlike the other articles", term) for term in outliers)
