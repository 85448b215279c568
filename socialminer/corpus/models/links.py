from django.db import models

from socialminer.corpus.models.arrival import Source
from socialminer.corpus.models.articles import Article, Outlet
from socialminer.corpus.models.domains import Domain

# A citation of an address that the domain does not hold. Asked for a NULL target, SQLite would take that index.
LEADS_OUTSIDE = models.Q(kind=0) & ~models.Q(target__isnull=False)


class Link(models.Model):
    """An article's reference to another, kept by key until its target arrives."""

    class Kind(models.IntegerChoices):
        CITES = 0
        PARENT = 1
        THREAD = 2

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="links", db_index=False)
    kind = models.PositiveSmallIntegerField(choices=Kind, default=Kind.CITES)
    source = models.ForeignKey(Article, models.CASCADE, related_name="links_out")
    target_key = models.BigIntegerField()
    target = models.ForeignKey(Article, models.SET_NULL, null=True, related_name="links_in")
    url = models.TextField(blank=True)
    listed_in = models.ForeignKey(Source, models.CASCADE, null=True, related_name="+")  # A file of links, if any.

    class Meta:
        indexes = [
            models.Index(fields=["domain", "target_key"], name="link_by_target_key"),
            models.Index(
                fields=["domain", "source", "target_key", "kind", "target"],
                condition=LEADS_OUTSIDE,
                name="outside_links",
            ),
        ]


class BlogrollLink(models.Model):
    """An outlet's recommendation of another, kept by key until that one appears in the domain."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="blogroll_links", db_index=False)
    source = models.ForeignKey(Outlet, models.CASCADE, related_name="blogroll", db_index=False)
    target_key = models.TextField()
    target = models.ForeignKey(Outlet, models.SET_NULL, null=True, related_name="listings")
    signal = models.CharField(max_length=30)  # What gave it away: "opml", "widget", "file"...
    listed_in = models.ForeignKey(Source, models.CASCADE, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "target_key"], name="one_listing_per_pair")]
        indexes = [models.Index(fields=["domain", "target_key"], name="blogroll_by_target_key")]
