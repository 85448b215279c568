"""The job that rates whatever is new, changed, or under a new rater, towards each brand that it is about."""

from collections.abc import Iterator, Sequence

import numpy as np
from django.db.models import Q

from socialminer.analysis.tone.corrections import start_rater
from socialminer.analysis.tone.models import Judgement, Rater, Rating, RatingState
from socialminer.analysis.tone.passages import Passage, passages_of
from socialminer.analysis.tone.verdicts import articles_about, settle
from socialminer.corpus.brands import Brand, brands_by_source, brands_of
from socialminer.corpus.changes import changing
from socialminer.corpus.db import chunks, id_list, insert_rows
from socialminer.corpus.ingest.keys import hashed
from socialminer.corpus.models import Article, Domain, Sighting
from socialminer.corpus.select.export import OLDEST_FIRST
from socialminer.corpus.select.selection import Selection
from socialminer.inference.classifier import classify
from socialminer.inference.static import encode_words
from socialminer.jobs.leases import Assignment
from socialminer.mining.sampling import spread
from socialminer.mining.sentiment import FEATURES_VERSION, LABELS
from socialminer.mining.sentiment.languages import can_judge
from socialminer.mining.sentiment.learning import BACKGROUND, LearnedWeights, learn, probabilities
from socialminer.mining.text.embedding import Vectors

CHUNK_ARTICLES = 30_000  # Each distinct word is looked at once a chunk.
CLASSIFIER_CHUNK_ARTICLES = 200  # A transformer takes seconds for these, and progress is reported in between.
STORED_AT_ONCE = 5_000

Rated = tuple[int, str, str, float]  # Article, brand, label, confidence.

MOST_LESSONS = 5000  # The newest judgements.


def rate_domain(assignment: Assignment, domain_id: int) -> None:
    domain = Domain.objects.select_related("query").filter(pk=domain_id).first()
    if domain is None:
        return
    revision, brands = domain.revision, brands_of(domain)
    named = repr([(brand.key, brand.name, brand.query_text, brand.is_named) for brand in brands])
    sources = {str(pk): [one.brands, one.every_row] for pk, one in brands_by_source(domain).items()}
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


def current_rater(assignment: Assignment, domain: Domain, brands: Sequence[Brand]) -> Rater:
    """Trained on the judgements as they stand. Any change to them starts a new one, which rates all afresh."""
    judgements = domain.judgements.filter(brand__in=[brand.key for brand in brands]).exclude(label="")
    with assignment.publishing(), changing(domain):
        newest = list(judgements.order_by("-judged_at", "pk")[:MOST_LESSONS])
        lessons = hashed(repr(sorted((one.article_id, one.brand, one.label) for one in newest)))
        rater = Rater.objects.filter(domain=domain).first()
        if rater and (rater.model or (rater.lessons, rater.features_version) == (lessons, FEATURES_VERSION)):
            return rater
        start_rater(rater := Rater(domain=domain))
    fields = _trained(domain, brands, newest) | {"lessons": lessons, "features_version": FEATURES_VERSION}
    vars(rater).update(fields)
    with assignment.publishing():
        Rater.objects.filter(pk=rater.pk).update(**fields)
    return rater


def lesson_key(brand: Brand, article: int) -> str:
    return f"{brand.key}:{article}"


def _trained(domain: Domain, brands: Sequence[Brand], newest: Sequence[Judgement]) -> dict[str, object]:
    lessons: list[tuple[str, int, str]] = []
    for brand in brands:
        labels = {one.article_id: LABELS.index(one.label) for one in newest if one.brand == brand.key}
        passages = _english(passages_of(labels, brand, brands))
        lessons += [(one.evidence, labels[one.article], lesson_key(brand, one.article)) for one in passages]
    if not lessons:
        return {"words": [], "weights": None, "learned_from": 0, "held_out": {}}
    texts, taught, keys = zip(*sorted(lessons), strict=True)
    learned, held_out = learn(texts, taught, _background(domain, brands), encode_words)
    unseen = {key: LABELS[label] for key, label in zip(keys, held_out, strict=True)}
    return {
        "words": learned.words,
        "weights": learned.weights.tolist(),
        "learned_from": len(lessons),
        "held_out": unseen,
    }


def _background(domain: Domain, brands: Sequence[Brand]) -> list[str]:
    """Unjudged passages, as many for each brand."""
    texts = []
    for brand in brands:
        unjudged = Selection(domain, brand=brand.key).articles().exclude(pk__in=domain.judgements.values("article"))
        ids = list(unjudged.order_by(*OLDEST_FIRST, "pk").values_list("pk", flat=True))
        texts += [one.evidence for one in _english(passages_of(spread(ids, BACKGROUND // len(brands)), brand, brands))]
    return sorted(texts)


def _english(passages: list[Passage]) -> list[Passage]:
    return [one for one in passages if one.text and can_judge(one.evidence, one.language, ["en"])]
