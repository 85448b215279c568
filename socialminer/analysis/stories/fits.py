"""Each article's best fit to any topic, kept with it so that a reading list need not read its memberships."""

from datetime import date

import numpy as np
from django.db.models import BigIntegerField, F
from django.db.models.functions import Cast, Sqrt

from socialminer.analysis.topics.models import Run, TopicMembership
from socialminer.corpus.db import id_arrays
from socialminer.corpus.select import columns

# A large topic counts for more, since small ones are the tightest. Only ratios matter, and columns hold integers.
_WEIGHED = Cast(F("fit") * Sqrt("topic__size") * 1_000_000, BigIntegerField())


def store_fits(domain_id: int, first: date, last: date) -> None:
    """For the articles of these days. The caller holds the domain's lock."""
    span = (first.toordinal(), last.toordinal())
    near = columns.load(domain_id, frozenset({"day", "fit"}), day=span)
    table = near.take((near["day"] >= span[0]) & (near["day"] <= span[1]))
    runs = Run.objects.filter(profile__domain=domain_id, profile__active=True, start__lte=last, end__gte=first)
    articles, weights = id_arrays(TopicMembership.objects.filter(topic__run__in=runs).values_list("article", _WEIGHED))
    held, fits = np.isin(articles, table.ids), np.zeros(len(table), np.int64)
    np.maximum.at(fits, np.searchsorted(table.ids, articles[held]), weights[held])
    moved = fits != table["fit"]
    columns.set_derived(domain_id, ["fit"], list(zip(fits[moved].tolist(), table.ids[moved].tolist(), strict=True)))
