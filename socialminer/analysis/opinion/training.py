"""Keeps a domain's rater in step with the analyst's judgements."""

from collections.abc import Sequence

from socialminer.analysis.opinion.judging import start_rater
from socialminer.analysis.opinion.models import Judgement, Rater
from socialminer.analysis.opinion.passages import Passage, passages_of
from socialminer.corpus.brands import Brand
from socialminer.corpus.changes import changing
from socialminer.corpus.keys import hashed
from socialminer.corpus.models import Domain
from socialminer.corpus.public_ids import OLDEST_FIRST
from socialminer.corpus.selection import Selection
from socialminer.inference.static import encode_words
from socialminer.jobs.leases import Assignment
from socialminer.mining.sampling import spread
from socialminer.mining.sentiment import FEATURES_VERSION, LABELS
from socialminer.mining.sentiment.languages import can_judge
from socialminer.mining.sentiment.learning import BACKGROUND, learn

MOST_LESSONS = 5000  # The newest judgements.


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
