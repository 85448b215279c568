from socialminer.corpus.models.arrival import ArticleKey, Batch, Sighting, SkippedRow, Source, Tombstone
from socialminer.corpus.models.articles import (
    AUTHORITY,
    Article,
    Author,
    Body,
    Outlet,
    OutletAlias,
    Standing,
    Story,
    mean_authority,
)
from socialminer.corpus.models.columns import Column
from socialminer.corpus.models.domains import Day, Domain, QueryVersion
from socialminer.corpus.models.links import LEADS_OUTSIDE, BlogrollLink, Link

__all__ = [
    "AUTHORITY",
    "LEADS_OUTSIDE",
    "Article",
    "ArticleKey",
    "Author",
    "Batch",
    "BlogrollLink",
    "Body",
    "Column",
    "Day",
    "Domain",
    "Link",
    "Outlet",
    "OutletAlias",
    "QueryVersion",
    "Sighting",
    "SkippedRow",
    "Source",
    "Standing",
    "Story",
    "Tombstone",
    "mean_authority",
]
