from typing import Any

from django.db import models
from django.db.models import F, Func
from django.db.models.functions import Cast, Coalesce
from django.utils.text import Truncator

from socialminer.corpus.models.domains import Domain


class Outlet(models.Model):
    """The blog, paper, forum or account where articles appear."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="outlets", db_index=False)
    key = models.TextField()
    name = models.TextField()
    host = models.TextField(blank=True)
    url = models.TextField(blank=True)
    hidden = models.BooleanField(default=False)
    own = models.BooleanField(default=False)  # One of the client's own.
    authority = models.FloatField(default=0)  # On the blogroll network, from 0 to 1.
    listed_by = models.PositiveIntegerField(default=0)  # Outlets whose blogroll names it.
    cited_by = models.PositiveIntegerField(default=0)  # Links from other outlets' articles to its articles.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["domain", "key"], name="one_outlet_per_key")]

    def __str__(self) -> str:
        return self.name


class OutletAlias(models.Model):
    """The id that a list of outlets gave one, by which a list of links may name it."""

    outlet = models.ForeignKey(Outlet, models.CASCADE, related_name="aliases")
    source = models.ForeignKey("Source", models.CASCADE, related_name="+")
    external_id = models.TextField(blank=True)


class Author(models.Model):
    domain = models.ForeignKey(Domain, models.CASCADE, related_name="authors", db_index=False)
    key = models.TextField()
    name = models.TextField()
    own = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["domain", "key"], name="one_author_per_key")]

    def __str__(self) -> str:
        return self.name


class Story(models.Model):
    """A subject followed across runs."""

    class Kind(models.TextChoices):
        EVENT = "event"
        ENTITY = "entity"

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="stories")
    name = models.TextField()
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.EVENT)
    muted = models.BooleanField(default=False)
    merged_into = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")

    class Meta:
        indexes = [models.Index(fields=["domain"], condition=models.Q(muted=True), name="muted_stories")]

    def __str__(self) -> str:
        return self.name


class Standing(models.IntegerChoices):
    """An article's flags in one indexed column. `corpus.changes` keeps it."""

    MENTION = 0  # The only ones that count as volume.
    CONTEXT = 1  # Off the query: shown in threads and read for themes.
    REJECTED = 2
    HIDDEN = 3
    MERGED = 4
    WITHDRAWN = 5  # Its sources are gone. It is kept for the work on it, and counts again if it returns.


def external_key(domain: F | str, external_id: F | str) -> Func:
    """One value, so that no other index can tempt a planner, and a short one, since an index entry has a limit."""
    return Func(
        Cast(domain, models.TextField()),
        external_id,
        template="SUBSTR(%(expressions)s, 1, 200)",
        arg_joiner=" || ':' || ",
        output_field=models.TextField(),
    )


def mean_authority(by_links: Any, of_outlet: Any) -> Any:
    """An article's authority, from two numbers, two arrays or two SQL expressions."""
    return (by_links + of_outlet) / 2


class Article(models.Model):
    """One dated text. What it says is settled from its sightings; only `corpus.changes` may alter how it counts."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="articles", db_index=False)
    revision = models.PositiveBigIntegerField()  # The domain's, when this row last changed.
    standing = models.PositiveSmallIntegerField(choices=Standing, default=Standing.MENTION)

    external_id = models.TextField(blank=True)
    title = models.TextField(blank=True)
    lead = models.TextField(blank=True)  # The start of the text; the whole is in Body.
    url = models.TextField(blank=True)
    address = models.BigIntegerField(null=True)  # The key of its URL, as links name it.
    published = models.DateTimeField(null=True)
    day = models.DateField(null=True)  # In the domain's zone.
    day_only = models.BooleanField(default=False)  # No time is known; `published` is midnight UTC.
    date_origin = models.CharField(max_length=10, blank=True)
    outlet = models.ForeignKey(Outlet, models.SET_NULL, null=True, related_name="articles")
    author = models.ForeignKey(Author, models.SET_NULL, null=True, related_name="articles")
    channel = models.TextField(blank=True)
    language = models.TextField(blank=True)
    country = models.TextField(blank=True)
    engagement = models.BigIntegerField(null=True)
    copy_key = models.BigIntegerField(null=True)  # Shared by syndicated copies.
    headline_only = models.BooleanField(default=False)
    vendor_sentiment = models.TextField(blank=True)
    rating = models.FloatField(null=True)  # The writer's own stars, from 1 to 5.

    is_reply = models.BooleanField(default=False)  # Whether or not we hold what it answers.
    parent = models.ForeignKey("self", models.SET_NULL, null=True, related_name="replies", db_index=False)
    # Empty on openers.
    thread = models.ForeignKey("self", models.SET_NULL, null=True, related_name="thread_replies", db_index=False)

    imported = models.BooleanField(default=False)  # Kept whatever the query says.
    matched_by_source = models.BooleanField(default=False)
    mention = models.BooleanField(default=True)
    rejected = models.TextField(blank=True)
    overruled = models.BooleanField(default=False)  # The analyst keeps it although it was rejected.
    hidden = models.BooleanField(default=False)
    withdrawn = models.BooleanField(default=False)
    first_seen = models.DateTimeField(null=True)  # Set when it is withdrawn, since its sightings then go.
    merged_into = models.ForeignKey("self", models.CASCADE, null=True, related_name="aliases", db_index=False)

    # Written by the analysis, through `columns.set_derived`.
    story = models.ForeignKey(Story, models.SET_NULL, null=True, related_name="articles", db_index=False)
    link_authority = models.FloatField(default=0)  # On the article network, from 0 to 1.
    cited_by = models.PositiveIntegerField(default=0)
    fit = models.BigIntegerField(null=True)  # Its best fit to any topic, for reading lists. Only ratios matter.

    class Meta:
        indexes = [
            # Lists are read in this order, and counts by day and story never leave it.
            models.Index(fields=["domain", "standing", "day", "published", "story"], name="article_by_day"),
            models.Index(fields=["domain", "revision"], name="article_by_revision"),
            models.Index(fields=["copy_key"], name="article_by_copy"),
            models.Index(fields=["domain", "cited_by"], name="article_by_citations"),
            models.Index(external_key("domain", "external_id"), name="article_by_external_id"),
            # Mostly empty. SQLite takes NULL to be as rare as any value, and would look for it in a whole index.
            *(
                models.Index(fields=[name], name=f"article_by_{name}", condition=models.Q(**{f"{name}__isnull": False}))
                for name in ("parent", "thread", "merged_into", "story")
            ),
        ]

    def __str__(self) -> str:
        return self.headline

    @property
    def headline(self) -> str:
        return self.title or Truncator(self.lead).chars(140) or "(no text)"

    @property
    def authority(self) -> float:
        return mean_authority(self.link_authority, self.outlet.authority if self.outlet else 0)


# `Article.authority`, for sorting and exporting in the database.
AUTHORITY = mean_authority(F("link_authority"), Coalesce("outlet__authority", 0.0))


class Body(models.Model):
    article = models.OneToOneField(Article, models.CASCADE, primary_key=True, related_name="body")
    text = models.TextField()
