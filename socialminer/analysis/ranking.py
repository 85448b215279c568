"""The job that ranks a domain's articles and outlets by their links."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
from django.db.models import Count, Max, Q
from numpy.typing import NDArray

from socialminer.analysis.authority import citations, joined_links, listings, rows_in
from socialminer.corpus.changes import locked
from socialminer.corpus.db import chunks, id_arrays, update_rows
from socialminer.corpus.ingest.keys import hashed
from socialminer.corpus.models import Domain, Outlet
from socialminer.corpus.select import columns
from socialminer.jobs.leases import Assignment
from socialminer.mining.authority import authority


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
    table = columns.load(domain.pk, frozenset({"outlet", "link_authority"}))
    edges = rows_in(table, citations(domain).articles)  # The job runs again for articles that arrive meanwhile.
    ranked = authority(edges, domain.authority_method)
    scores, counts = _by_row(ranked, len(table)), np.bincount(edges[:, 1], minlength=len(table))
    moved = scores != table.floats("link_authority")
    moved |= counts != _stored_counts(domain, table)
    rows = zip(scores[moved].tolist(), counts[moved].tolist(), table.ids[moved].tolist(), strict=True)
    for chunk in chunks(rows):
        with assignment.publishing(), locked(domain):
            columns.set_derived(domain.pk, ["link_authority", "cited_by"], chunk)
    return Counter(dict(table.take(edges[:, 1], ["outlet"]).largest("outlet")))


def _stored_counts(domain: Domain, table: columns.ColumnTable) -> NDArray[np.float64]:
    ids, counts = id_arrays(domain.articles.filter(cited_by__gt=0).values("pk", "cited_by"))
    held = np.isin(ids, table.ids)
    return _by_row(dict(zip(np.searchsorted(table.ids, ids[held]), counts[held], strict=True)), len(table))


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
