"""The job that rates whatever is new, changed, or under a new rater."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from django.db.models import Q

from socialminer.analysis.opinion.models import Judgement, Ledger, Rater, Rating, in_force
from socialminer.analysis.opinion.passages import Passage, passages_of
from socialminer.analysis.opinion.training import current_raters, lesson_key
from socialminer.analysis.opinion.verdicts import settle
from socialminer.corpus.brands import Brand, brands_of
from socialminer.corpus.bulk import chunks, insert_rows
from socialminer.corpus.changes import changing
from socialminer.corpus.models import Article, Domain
from socialminer.corpus.selection import Selection
from socialminer.corpus.sql import id_list
from socialminer.jobs.leases import Assignment
from socialminer.mining.sentiment import LABELS
from socialminer.mining.sentiment.classifier import classify
from socialminer.mining.sentiment.languages import can_judge
from socialminer.mining.sentiment.learning import Learned, probabilities

CHUNK_ARTICLES = 30_000  # Each distinct word is looked at once a chunk.
CLASSIFIER_CHUNK_ARTICLES = 200  # A transformer takes seconds for these, and progress is reported in between.
STORED_AT_ONCE = 5_000

Rated = tuple[int, str, float]  # Article, label, sureness.


def rate_domain(assignment: Assignment, domain_id: int) -> None:
    domain = Domain.objects.select_related("query").filter(pk=domain_id).first()
    if domain is None:
        return
    revision, brands = domain.revision, brands_of(domain)
    named = repr([(brand.key, brand.name, brand.query_text) for brand in brands])
    with assignment.publishing(), changing(domain):
        ledger, _ = Ledger.objects.get_or_create(domain=domain)
        _follow_merges(domain)
        if ledger.rated_brands != named:
            _forget_other_brands(domain, brands)
    raters = current_raters(assignment, domain, brands)
    due = _due(ledger.rated_revision if ledger.rated_brands == named else -1, raters)
    ids = sorted(domain.articles.filter(due).values_list("pk", flat=True))
    size = CLASSIFIER_CHUNK_ARTICLES if any(rater.model for rater in raters) else CHUNK_ARTICLES
    for number, brand in enumerate(brands):
        members = _members(domain, brand, due, has_rivals=len(brands) > 1)
        for done, chunk in enumerate(chunks(ids, size)):
            assignment.report(number * len(ids) + done * size, len(brands) * len(ids))
            passages = passages_of(members.intersection(chunk), brand, brands)
            rated = {row[0]: row for row in _rate(passages, brand, raters)}
            for part in chunks(chunk, STORED_AT_ONCE):
                _store(assignment, domain, brand, part, rated)
    with assignment.publishing():
        Rater.objects.filter(pk__in=[rater.pk for rater in raters]).update(applied=True)
        Ledger.objects.filter(domain=domain).update(rated_revision=revision, rated_brands=named)


def _due(rated_revision: int, raters: Sequence[Rater]) -> Q:
    new = next((rater for rater in raters if not rater.applied), None)
    if new and new.since is None:
        return Q()
    changed = Q(revision__gt=rated_revision)
    return changed | Q(day__gte=new.since) | Q(day=None) if new else changed


def _members(domain: Domain, brand: Brand, due: Q, *, has_rivals: bool) -> set[int]:
    """The own brand has every mention, since an imported one need not name it."""
    selections = [Selection(domain)] * (not brand.rival) + [Selection(domain, brand=brand.key)] * has_rivals
    return {pk for one in selections for pk in one.articles().filter(due).values_list("pk", flat=True)}


def _rate(passages: list[Passage], brand: Brand, raters: Sequence[Rater]) -> Iterator[Rated]:
    shares: dict[Rater, list[Passage]] = defaultdict(list)
    for passage in passages:
        rater = in_force(raters, passage.day)
        if passage.text and can_judge(passage.evidence, passage.language, rater.languages.split()):
            shares[rater].append(passage)
    for rater, share in shares.items():
        if rater.model:
            chances = classify([passage.text for passage in share], rater.model)
        else:
            learned = Learned(rater.words, np.array(rater.weights, np.float32)) if rater.weights else None
            chances = probabilities([passage.evidence for passage in share], learned)
        for passage, best, sureness in zip(share, chances.argmax(axis=1), chances.max(axis=1).tolist(), strict=True):
            # Its verdict on what it was taught would flatter it when accuracy is measured.
            yield passage.article, rater.held_out.get(lesson_key(brand, passage.article), LABELS[best]), sureness


def _store(assignment: Assignment, domain: Domain, brand: Brand, ids: list[int], rated: dict[int, Rated]) -> None:
    with assignment.publishing(), changing(domain):
        if brand.rival and not domain.rivals.filter(pk=brand.rival.pk).exists():
            return
        held = set(Article.objects.filter(pk__in=id_list(ids)).values_list("pk", flat=True))
        Rating.objects.filter(article__in=id_list(ids), brand=brand.key).delete()
        rows = [(*rated[pk], brand.key) for pk in ids if pk in held and pk in rated]
        insert_rows(Rating, ["article", "label", "sureness", "brand"], rows)
        settle(domain, held, brand)


def _follow_merges(domain: Domain) -> None:
    """A judgement on an article that turned out to be another passes to that one, unless it has its own."""
    for judgement in domain.judgements.exclude(article__merged_into=None).select_related("article"):
        survivor = judgement.article.merged_into_id
        if Judgement.objects.filter(article=survivor, brand=judgement.brand).exists():
            judgement.delete()
        else:
            Judgement.objects.filter(pk=judgement.pk).update(article=survivor)


def _forget_other_brands(domain: Domain, brands: Sequence[Brand]) -> None:
    for model in (Rating, Judgement):
        model.objects.filter(article__domain=domain).exclude(brand__in=[brand.key for brand in brands]).delete()
