"""The job that ranks a domain's articles and outlets by their links."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
from django.db.models import Count, Max, Q
from numpy.typing import NDArray

from socialminer.analysis.authority import joined_links, listings
from socialminer.corpus import columns
from socialminer.corpus.bulk import chunks, update_rows
from socialminer.corpus.changes import locked
from socialminer.corpus.keys import hashed
from socialminer.corpus.models import Domain, Outlet, Standing
from socialminer.corpus.sql import id_arrays
from socialminer.jobs.leases import Assignment
from socialminer.mining.authority import authority

_ARTICLE_FIELDS = frozenset({"standing", "outlet", "author", "link_authority"})


def rank_domain(assignment: Assignment) -> dict[str, Any]:
    """Most changes touch no link, and then nothing is ranked again."""
    domain = Domain.objects.get(pk=assignment.domain_id)
    before, outlet_edges = assignment.job.result or {}, sorted(listings(domain).values_list("source", "target"))
    joined = joined_links(domain)
    network = hashed(repr((domain.authority_method, outlet_edges, joined.aggregate(Count("pk"), Max("pk")))))
    changed = domain.articles.filter(revision__gt=before.get("revision", 0)).values("pk")
    touched = (joined.filter(**{f"{end}__in": changed}).exists() for end in ("source", "target"))
    if network != before.get("network") or any(touched):
        cited_outlets = _rank_articles(assignment, domain)
        _rank_outlets(assignment, domain, outlet_edges, cited_outlets)
    return {"revision": domain.revision, "network": network}


def _rank_articles(assignment: Assignment, domain: Domain) -> Counter[int]:
    """Returns how often each outlet is cited. One new link can move any score, but only those that move are written."""
    table = columns.load(domain.pk, _ARTICLE_FIELDS)
    edges = _citations(domain, table)
    ranked = authority(edges, domain.authority_method)
    scores, counts = _by_row(ranked, len(table)), np.bincount(edges[:, 1], minlength=len(table))
    moved = scores != table.floats("link_authority")
    moved |= counts != _stored_counts(domain, table)
    rows = zip(scores[moved].tolist(), counts[moved].tolist(), table.ids[moved].tolist(), strict=True)
    for chunk in chunks(rows):
        with assignment.publishing(), locked(domain):
            columns.set_derived(domain.pk, ["link_authority", "cited_by"], chunk)
    return Counter(dict(table.take(edges[:, 1], ["outlet"]).largest("outlet")))


def _citations(domain: Domain, table: columns.Table) -> NDArray[np.intp]:
    """What `authority.citations` selects, as distinct pairs of rows in `table`. Its joins take seconds at this size."""
    sources, targets = (_rows_of(ids, table) for ids in id_arrays(joined_links(domain).values("source", "target")))
    known = (sources >= 0) & (targets >= 0) & (sources != targets)
    sources, targets = sources[known], targets[known]
    outlet, author, visible = table["outlet"], table["author"], table["standing"] <= Standing.CONTEXT
    same_author = (author[sources] == author[targets]) & (author[sources] > 0)
    own = (outlet[sources] == outlet[targets]) & ((outlet[sources] > 0) | same_author)
    counting = visible[sources] & visible[targets] & ~own
    return np.column_stack(np.divmod(np.unique(sources[counting] * len(table) + targets[counting]), len(table) or 1))


def _stored_counts(domain: Domain, table: columns.Table) -> NDArray[np.float64]:
    ids, counts = id_arrays(domain.articles.filter(cited_by__gt=0).values("pk", "cited_by"))
    rows = _rows_of(ids, table)
    return _by_row(dict(zip(rows[rows >= 0].tolist(), counts[rows >= 0].tolist(), strict=True)), len(table))


def _rows_of(ids: NDArray[np.int64], table: columns.Table) -> NDArray[np.intp]:
    """-1 for an article that has arrived since the table was read; the job runs again for those."""
    return np.where(np.isin(ids, table.ids), np.searchsorted(table.ids, ids), -1)


def _by_row(values: Mapping[int, float], size: int) -> NDArray[np.float64]:
    column = np.zeros(size)
    column[list(values)] = list(values.values())
    return column


def _rank_outlets(assignment: Assignment, domain: Domain, edges: list[Any], cited: Counter[int]) -> None:
    fields = ["authority", "listed_by", "cited_by"]
    scores, listed = authority(edges, domain.authority_method), Counter(target for _, target in edges)
    scored = domain.outlets.filter(Q(cited_by__gt=0) | Q(listed_by__gt=0))
    before = {pk: tuple(values) for pk, *values in scored.values_list("pk", *fields)}
    after = {pk: (scores.get(pk, 0.0), listed[pk], cited[pk]) for pk in sorted({*before, *listed, *cited})}
    for chunk in chunks((*values, pk) for pk, values in after.items() if values != before.get(pk)):
        with assignment.publishing(), locked(domain):
            update_rows(Outlet, fields, chunk)
