"""What an analyst can do: judge articles, have the past rated again, choose the rater."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from socialminer.accounts.models import User
from socialminer.analysis.opinion.models import Judgement, Ledger, Rater
from socialminer.analysis.opinion.verdicts import settle
from socialminer.corpus.brands import OWN, Brand, brands_of
from socialminer.corpus.changes import changing
from socialminer.corpus.models import Domain
from socialminer.corpus.sql import id_list
from socialminer.errors import UserError
from socialminer.jobs.requests import wake
from socialminer.mining.sentiment import LABELS

MOST_AT_ONCE = 1000


def brand_of(domain: Domain, key: str) -> Brand:
    """The rival with that key, or for any key that is no rival's id, the own brand."""
    wanted = key if key.isdecimal() else OWN
    if brand := next((brand for brand in brands_of(domain) if brand.key == wanted), None):
        return brand
    raise UserError("That brand is no longer compared in this domain.")


def judge(
    domain: Domain, brand_key: str, ids: Collection[int], label: str, by: User | None = None, *, sampled: bool = False
) -> None:
    """It counts at once, and the rater learns from it. An empty label makes the articles "not rated"."""
    if label not in ("", *LABELS):
        raise UserError("Choose positive, neutral, negative or not rated.")
    if len(ids) > MOST_AT_ONCE:
        raise UserError(f"At most {MOST_AT_ONCE:,} articles can be corrected at once.")
    with _requesting(domain) as ledger:
        brand = brand_of(domain, brand_key)
        held = list(domain.articles.filter(pk__in=id_list(ids)).values_list("pk", flat=True))
        fields = {"domain": domain, "brand": brand.key, "label": label, "judged_by": by, "sampled": sampled}
        Judgement.objects.bulk_create(
            [Judgement(article_id=pk, **fields) for pk in held],
            update_conflicts=True,
            unique_fields=["article", "brand"],
            update_fields=["label", "judged_by", "judged_at", *["sampled"] * sampled],
        )
        settle(domain, held, brand)
        ledger.lessons += 1


def withdraw(domain: Domain, brand_key: str, ids: Collection[int]) -> None:
    with _requesting(domain) as ledger:
        brand = brand_of(domain, brand_key)
        judgements = domain.judgements.filter(article__in=id_list(ids), brand=brand.key)
        held = list(judgements.values_list("article", flat=True))
        judgements.delete()
        settle(domain, held, brand)
        ledger.lessons += 1


def rate_past_again(domain: Domain) -> None:
    """Have the newest rater, with all that it has learned, rate every month."""
    with _requesting(domain):
        newest = domain.raters.order_by("pk").last() or Rater()
        start_rater(Rater(domain=domain, model=newest.model, languages=newest.languages))


def choose_rater(domain: Domain, model: str, languages: str = "en", *, past: bool = False) -> None:
    """An ONNX classifier that knows `languages`, or for an empty name the built-in rater."""
    codes = languages.lower().replace(",", " ").split() if model else ["en"]
    if not codes or not all(re.fullmatch("[a-z]{2}", code) for code in codes):
        raise UserError("Name the model’s languages by their two-letter codes, such as: en de fr.")
    if model:
        from socialminer.mining.sentiment.classifier import classify

        classify(["A model that cannot be used is refused now."], model)
    with _requesting(domain):
        since = None if past or not domain.raters.exists() else domain.today().replace(day=1)
        start_rater(Rater(domain=domain, since=since, model=model, languages=" ".join(codes)))


def start_rater(rater: Rater) -> None:
    """It replaces those whose time it takes over entirely. The caller holds the domain's lock."""
    others = rater.domain.raters.all()
    (others.filter(since__gte=rater.since) if rater.since else others).delete()
    rater.save()


@contextmanager
def _requesting(domain: Domain) -> Iterator[Ledger]:
    with changing(domain):
        ledger, _ = Ledger.objects.get_or_create(domain=domain)
        yield ledger
        ledger.requests += 1
        ledger.save(update_fields=["requests", "lessons"])
        wake()
