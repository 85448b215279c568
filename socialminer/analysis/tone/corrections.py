"""What an analyst can do: judge articles, and choose the rater."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from socialminer.accounts.models import User
from socialminer.analysis.tone.models import Judgement, Rater, RatingState
from socialminer.analysis.tone.verdicts import settle
from socialminer.corpus.brands import brand_of
from socialminer.corpus.changes import changing
from socialminer.corpus.db import id_list
from socialminer.corpus.models import Domain
from socialminer.errors import UserError
from socialminer.jobs.requests import wake
from socialminer.mining.sentiment import LABELS

MOST_AT_ONCE = 1000


def judge(
    domain: Domain, brand_key: str, ids: Collection[int], label: str, by: User | None = None, *, sampled: bool = False
) -> None:
    """It counts at once, and the rater learns from it. An empty label makes the articles "not rated"."""
    if label not in ("", *LABELS):
        raise UserError("Choose positive, neutral, negative or not rated.")
    if len(ids) > MOST_AT_ONCE:
        raise UserError(f"At most {MOST_AT_ONCE:,} articles can be corrected at once.")
    with _requesting(domain):
        brand = brand_of(domain, brand_key)
        held = list(domain.articles.filter(pk__in=id_list(ids)).values_list("pk", flat=True))
        fields = {"domain": domain, "brand": brand.key, "label": label, "judged_by": by, "sampled": sampled}
        Judgement.objects.bulk_create(
            [Judgement(article_id=pk, **fields) for pk in held],
            update_conflicts=True,
            unique_fields=["article", "brand"],
            update_fields=["label", "judged_by", "judged_at", *(["sampled"] if sampled else [])],
        )
        settle(domain, held)


def withdraw(domain: Domain, brand_key: str, ids: Collection[int]) -> int:
    """Returns how many of the articles had a judgement."""
    with _requesting(domain):
        brand = brand_of(domain, brand_key)
        judgements = domain.judgements.filter(article__in=id_list(ids), brand=brand.key)
        held = list(judgements.values_list("article", flat=True))
        judgements.delete()
        settle(domain, held)
    return len(held)


def forget_lessons(domain: Domain, ids: Collection[int]) -> None:
    """Before these articles are deleted. The built-in rater holds words of the judged ones, so it starts anew."""
    if domain.judgements.filter(article__in=id_list(ids)).exists():
        Rater.objects.filter(domain=domain, model="").delete()


def choose_rater(domain: Domain, model: str, languages: str = "en") -> None:
    """An ONNX classifier that knows `languages`, or for an empty name the built-in rater."""
    codes = languages.lower().replace(",", " ").split() if model else ["en"]
    if not codes or not all(re.fullmatch("[a-z]{2}", code) for code in codes):
        raise UserError("Name the model’s languages by their two-letter codes, such as: en de fr.", field="languages")
    if model:
        from socialminer.inference.classifier import classify

        classify(["A model that cannot be used is refused now."], model)
    with _requesting(domain):
        start_rater(Rater(domain=domain, model=model, languages=" ".join(codes)))


def start_rater(rater: Rater) -> None:
    """The caller holds the domain's lock."""
    Rater.objects.filter(domain=rater.domain).delete()
    rater.save()


@contextmanager
def _requesting(domain: Domain) -> Iterator[None]:
    """Holds the domain's lock, and then has the rating job run."""
    with changing(domain):
        yield
        state, _ = RatingState.objects.get_or_create(domain=domain)
        state.requests += 1
        state.save(update_fields=["requests"])
        wake()
