"""The job that rates whatever is new, changed, or under a new rater, towards each brand that it is about."""

from collections.abc import Iterator, Sequence

import numpy as np
from django.db.models import Q

from socialminer.analysis.opinion.models import Rater, Rating, RatingState
from socialminer.analysis.opinion.passages import Passage, passages_of
from socialminer.analysis.opinion.training import current_rater, lesson_key
from socialminer.analysis.opinion.verdicts import articles_about, settle
from socialminer.corpus.brands import brands_of, source_brands
from socialminer.corpus.bulk import chunks, insert_rows
from socialminer.corpus.changes import changing
from socialminer.corpus.models import Article, Domain, Sighting
from socialminer.corpus.sql import id_list
from socialminer.inference.classifier import classify
from socialminer.inference.static import encode_words
from socialminer.jobs.leases import Assignment
from socialminer.mining.sentiment import LABELS
from socialminer.mining.sentiment.languages import can_judge
from socialminer.mining.sentiment.learning import LearnedWeights, probabilities
from socialminer.mining.text.embedding import Vectors

CHUNK_ARTICLES = 30_000  # Each distinct word is looked at once a chunk.
CLASSIFIER_CHUNK_ARTICLES = 200  # A transformer takes seconds for these, and progress is reported in between.
STORED_AT_ONCE = 5_000

Rated = tuple[int, str, str, float]  # Article, brand, label, confidence.


def rate_domain(assignment: Assignment, domain_id: int) -> None:
    domain = Domain.objects.select_related("query").filter(pk=domain_id).first()
    if domain is None:
        return
    revision, brands = domain.revision, brands_of(domain)
    named = repr([(brand.key, brand.name, brand.query_text, brand.is_named) for brand in brands])
    sources = {str(pk): [one.brands, one.every_row] for pk, one in source_brands(domain).items()}
    with assignment.publishing(), changing(domain):
        state, _ = RatingState.objects.get_or_create(domain=domain)
    rater = current_rater(assignment, domain, brands)
    due = _changed(state, sources) if rater.applied and state.rated_brands == named else Q()
    ids = sorted(domain.articles.filter(due).values_list("pk", flat=True), reverse=True)
    size = CLASSIFIER_CHUNK_ARTICLES if rater.model else CHUNK_ARTICLES
    for done, chunk in enumerate(chunks(ids, size)):
        assignment.report(done * size, len(ids))
        passages = [one for brand in brands for one in passages_of(articles_about(domain, brand, chunk), brand, brands)]
        rated = list(_rate(passages, rater))
        for part in chunks(chunk, STORED_AT_ONCE):
            _store(assignment, domain, part, rated)
    with assignment.publishing():
        Rater.objects.filter(pk=rater.pk).update(applied=True)
        RatingState.objects.filter(domain=domain).update(
            rated_revision=revision, rated_brands=named, rated_sources=sources
        )


def _changed(state: RatingState, sources: dict[str, list[object]]) -> Q:
    """The articles that changed, and those of the sources that are now taken to be for other brands."""
    changed, before = Q(revision__gt=state.rated_revision), state.rated_sources
    if moved := [int(pk) for pk in sources.keys() | before.keys() if sources.get(pk) != before.get(pk)]:
        return changed | Q(pk__in=Sighting.objects.filter(source__in=moved).values("article"))
    return changed


def _rate(passages: Sequence[Passage], rater: Rater) -> Iterator[Rated]:
    known = [one for one in passages if one.text and can_judge(one.evidence, one.language, rater.languages.split())]
    if not known:
        return
    chances = _chances(known, rater)
    for passage, best, confidence in zip(known, chances.argmax(axis=1), chances.max(axis=1).tolist(), strict=True):
        # Its verdict on what it was taught would flatter it when accuracy is measured.
        label = rater.held_out.get(lesson_key(passage.brand, passage.article), LABELS[best])
        yield passage.article, passage.brand.key, label, confidence


def _chances(passages: Sequence[Passage], rater: Rater) -> Vectors:
    """(passages, LABELS). The only place where a model is run; each passage says which brand it is judged towards."""
    if rater.model:
        return classify([passage.text for passage in passages], rater.model)
    learned = LearnedWeights(rater.words, np.array(rater.weights, np.float32)) if rater.weights else None
    return probabilities([passage.evidence for passage in passages], encode_words, learned)


def _store(assignment: Assignment, domain: Domain, ids: list[int], rated: list[Rated]) -> None:
    with assignment.publishing(), changing(domain) as change:
        held = set(Article.objects.filter(pk__in=id_list(ids)).values_list("pk", flat=True))
        Rating.objects.filter(article__in=id_list(ids)).delete()
        insert_rows(Rating, ["article", "brand", "label", "confidence"], [row for row in rated if row[0] in held])
        settle(change.domain, held)
