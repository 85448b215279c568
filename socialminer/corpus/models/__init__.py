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
from socialminer.corpus.models.brands import (
    BrandFilter,
    Milestone,
    QueryEdit,
    Rival,
    RivalStory,
    RowBrand,
    SourceBrand,
    Tone,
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
    "BrandFilter",
    "Column",
    "Day",
    "Domain",
    "Link",
    "Milestone",
    "Outlet",
    "OutletAlias",
    "QueryEdit",
    "QueryVersion",
    "Rival",
    "RivalStory",
    "RowBrand",
    "Sighting",
    "SkippedRow",
    "Source",
    "SourceBrand",
    "Standing",
    "Story",
    "Tombstone",
    "Tone",
    "mean_authority",
]
