"""Which articles a query keeps as mentions. Ingest, a preview and the recount after it all ask here."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from socialminer.corpus.brands import OWN
from socialminer.corpus.models import RowBrand
from socialminer.corpus.select import filters, index
from socialminer.corpus.select.columns import ColumnTable, Mask
from socialminer.corpus.select.filters import Clause
from socialminer.mining.query.matcher import Candidate, matches
from socialminer.mining.query.parser import parse
from socialminer.mining.query.tree import Query, exclusions

T = TypeVar("T", np.bool_, Mask)


def keeps(query: Query, candidate: Candidate, matched_by_source: bool) -> bool:
    """For an article that is not in the index yet."""
    return bool(_kept(query, lambda part: np.bool_(matches(part, candidate)), np.bool_(matched_by_source)))


def kept_by(domain_id: int, text: str) -> Clause:
    """For stored articles."""
    if not text:
        return filters.EVERYTHING
    query = parse(text)
    # Where a file is filtered only because it holds rivals' rows too, its brand column is believed as a service is.
    own_rows = RowBrand.objects.filter(source__domain=domain_id, source__brand_filter__asked=False, brand=OWN)
    credited = filters.listed(own_rows.filter(source__brand__every_row=False), "sighting__article")

    def mask(table: ColumnTable) -> Mask:
        believed = (table["matched_by_source"] > 0) | credited.mask(table)
        return _kept(query, lambda part: index.mask(domain_id, part, table), believed)

    return Clause(mask, ("matched_by_source", *index.columns_read(query)))


def _kept(query: Query, matching: Callable[[Query], T], matched_by_source: T) -> T:
    """A service that matched on text it does not return is believed, unless what it did return is excluded."""
    believed = matched_by_source
    if believed.any() and (excluded := exclusions(query)):
        believed = believed & ~matching(excluded)
    return matching(query) | believed
