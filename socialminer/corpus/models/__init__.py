from socialminer.corpus.models.arrival import ArticleKey, Batch, Sighting, SkippedRow, Source, Tombstone
from socialminer.corpus.models.articles import AUTHORITY, Article, Author, Body, Outlet, OutletAlias, Standing, Story
from socialminer.corpus.models.domains import Day, Domain, QueryVersion
from socialminer.corpus.models.links import BlogrollLink, Link

__all__ = [
    "AUTHORITY",
    "Article",
    "ArticleKey",
    "Author",
    "Batch",
    "BlogrollLink",
    "Body",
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
]
