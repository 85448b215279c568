"""Which label counts: the analyst's, else a vendor's, else the rater's."""

from collections.abc import Collection
from typing import NamedTuple

from socialminer.analysis.opinion.models import Judgement, Rating
from socialminer.corpus import columns
from socialminer.corpus.brands import Brand
from socialminer.corpus.bulk import insert_rows
from socialminer.corpus.models import Article, Domain
from socialminer.corpus.sql import id_list
from socialminer.corpus.workbench.models import RivalSentiment


class Verdict(NamedTuple):
    machine: str = ""
    vendor: str = ""  # It is about the subject of the vendor's search, so only the own brand has one.
    analyst: str | None = None

    @property
    def automatic(self) -> str:
        return self.vendor or self.machine

    @property
    def label(self) -> str:
        return self.automatic if self.analyst is None else self.analyst


def verdicts(ids: Collection[int], brand: Brand) -> dict[int, Verdict]:
    """For those of the articles that exist."""
    machine, analyst = (
        dict(model.objects.filter(article__in=id_list(ids), brand=brand.key).values_list("article", "label"))
        for model in (Rating, Judgement)
    )
    return {
        pk: Verdict(machine.get(pk, ""), "" if brand.rival else vendor, analyst.get(pk))
        for pk, vendor in Article.objects.filter(pk__in=id_list(ids)).values_list("pk", "vendor_sentiment")
    }


def settle(domain: Domain, ids: Collection[int], brand: Brand) -> None:
    """Write the winning labels where selections look for them. The caller holds the domain's lock."""
    labels = {pk: verdict.label for pk, verdict in verdicts(ids, brand).items()}
    if brand.rival:
        RivalSentiment.objects.filter(rival=brand.rival, article__in=id_list(ids)).delete()
        rows = [(brand.rival.pk, pk, label) for pk, label in labels.items() if label]
        insert_rows(RivalSentiment, ["rival", "article", "sentiment"], rows)
        return
    for label in set(labels.values()):
        chosen = id_list(pk for pk in labels if labels[pk] == label)
        Article.objects.filter(pk__in=chosen).exclude(sentiment=label).update(sentiment=label)
    columns.refresh(domain.pk, labels, "sentiment")
