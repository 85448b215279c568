"""Terms that may mark noise among the articles that a draft query would keep."""

from collections.abc import Iterator
from dataclasses import dataclass

from socialminer.analysis.contrasts.terms import SAMPLE_SIZE, headlines, sample, words_of
from socialminer.corpus import clauses
from socialminer.corpus.models import Standing
from socialminer.corpus.selection import Selection
from socialminer.corpus.workbench.history import Draft
from socialminer.mining.contrast import Distinctive, distinctive_terms
from socialminer.mining.query import compose
from socialminer.mining.query.parser import parse
from socialminer.mining.query.tree import Query, all_of, exclusions, wanted_parts
from socialminer.mining.sampling import spread

SHOWN = 12


@dataclass(frozen=True)
class SuspectTerm:
    label: str
    reason: str
    selection: Selection  # The mentions that excluding it would cost.
    count: int
    excluded: str  # The draft's text with the term excluded.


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
    from socialminer.mining.strays import outlier_terms

    domain, subject = draft.domain, words_of(draft.text)
    known_noise = {"common in hidden articles": clauses.one_of("standing", [Standing.HIDDEN])}
    if excluded := exclusions(query := parse(draft.text)):
        caught = clauses.matching(domain.pk, Query(all_of([*wanted_parts(query), excluded.root])))
        visible = clauses.one_of("standing", [Standing.MENTION, Standing.CONTEXT])
        known_noise["common in articles that are excluded"] = visible & caught
    for reason, clause in known_noise.items():
        if noise := headlines(spread(clauses.passing(domain.pk, [clause]).ids.tolist(), SAMPLE_SIZE)):
            terms = distinctive_terms(noise, kept, language=domain.language, ignore=subject, limit=SHOWN, min_ratio=4)
            yield from ((reason, term) for term in terms)
    outliers = outlier_terms(kept, domain.language, subject, SHOWN, encode_words)
    yield from (("unlike the other articles", term) for term in outliers)
