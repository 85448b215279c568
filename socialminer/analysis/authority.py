"""The links that earn authority, on the article network and on the blogroll network."""

from typing import NamedTuple

import numpy as np
from django.db.models import F, Q, QuerySet

from socialminer.corpus.db import id_arrays, id_list
from socialminer.corpus.models import Article, BlogrollLink, Domain, Link, Outlet, Standing
from socialminer.corpus.select import columns
from socialminer.corpus.select.columns import ColumnTable, Numbers


class Citations(NamedTuple):
    """A row for each distinct pair of articles, in the order of their ids: the citing one, then the cited."""

    articles: Numbers
    outlets: Numbers  # 0 is none.


def joined_links(domain: Domain) -> QuerySet[Link]:
    return Link.objects.filter(domain=domain, kind=Link.Kind.CITES, target__isnull=False)


def citations(domain: Domain, *conditions: Q) -> Citations:
    """The links that count: between visible articles of different outlets or, with no outlet, different authors."""
    ends = np.column_stack(id_arrays(joined_links(domain).filter(*conditions).values("source", "target")))
    span = (int(ends.min()), int(ends.max())) if len(ends) else (1, 0)
    # On the columns, because joining each link to both of its articles takes seconds in a large domain.
    table = columns.load(domain.pk, frozenset({"standing", "outlet", "author"}), id=span)
    sources, targets = rows_in(table, ends).T
    rows = np.column_stack(np.divmod(np.unique(sources * len(table) + targets), len(table) or 1))
    outlets, authors = table["outlet"][rows], table["author"][rows]
    same_author = (authors[:, 0] == authors[:, 1]) & (authors[:, 0] > 0)
    own = (rows[:, 0] == rows[:, 1]) | ((outlets[:, 0] == outlets[:, 1]) & ((outlets[:, 0] > 0) | same_author))
    counting = (table["standing"][rows] <= Standing.CONTEXT).all(axis=1) & ~own
    return Citations(table.ids[rows[counting]], outlets[counting])


def rows_in(table: ColumnTable, pairs: Numbers) -> Numbers:
    """Pairs of ids as pairs of rows, less those with an article that came or went since the table was read."""
    return np.searchsorted(table.ids, pairs[np.isin(pairs, table.ids).all(axis=1)])


def listings(domain: Domain) -> QuerySet[BlogrollLink]:
    links = BlogrollLink.objects.filter(domain=domain, source__hidden=False, target__hidden=False)
    return links.exclude(source=F("target"))


def citing(article: Article) -> QuerySet[Article]:
    """Exactly the articles that `cited_by` counts."""
    sources = citations(article.domain, Q(target=article)).articles[:, 0]
    return Article.objects.filter(pk__in=id_list(sources.tolist()))


def listing(outlet: Outlet) -> QuerySet[Outlet]:
    """Exactly the outlets that `listed_by` counts."""
    return Outlet.objects.filter(pk__in=listings(outlet.domain).filter(target=outlet).values("source"))
