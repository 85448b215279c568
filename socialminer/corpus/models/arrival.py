"""How articles arrived, kept apart from the articles themselves."""

from django.db import models
from django.utils import timezone

from socialminer.corpus.models.articles import Article
from socialminer.corpus.models.domains import Domain


class Source(models.Model):
    """A service, feed or file that supplies articles."""

    FILE = "file"
    FEED = "feed"

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="sources", db_index=False)
    kind = models.CharField(max_length=30)  # "file", "feed", "push", or a service's name.
    key = models.CharField(max_length=200)  # Tells it from others of its kind. Never a secret.
    name = models.TextField()
    filtered = models.BooleanField(default=True)  # Its articles are mentions only where they match the query.
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["domain", "kind", "key"], name="one_source_per_key")]

    def __str__(self) -> str:
        return self.name


class Batch(models.Model):
    """One import, poll or push, with the account of its rows."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="batches")
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)
    holds = models.CharField(max_length=10, default="articles")  # Or "links", or "outlets".
    added = models.PositiveIntegerField(default=0)
    duplicates = models.PositiveIntegerField(default=0)
    skipped = models.PositiveIntegerField(default=0)
    undated = models.PositiveIntegerField(default=0)  # Among those added.
    changed = models.PositiveIntegerField(default=0)  # Among the duplicates: entries that their feed has corrected.
    notes = models.JSONField(default=list)  # Sentences on how the rows were read.
    reading = models.CharField(max_length=20, blank=True)  # A digest of the options that a file was read with.
    zone = models.CharField(max_length=64, default="UTC")  # In which a file's times were read if they stated none.
    first_day = models.DateField(null=True)
    last_day = models.DateField(null=True)

    @property
    def read(self) -> int:
        return self.added + self.duplicates + self.skipped


class SkippedRow(models.Model):
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="skipped_rows")
    row = models.PositiveIntegerField()
    reason = models.TextField()
    content = models.TextField(blank=True)


class Sighting(models.Model):
    """What one source said of an article. A source that says the same again leaves no second row."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="sightings")
    source = models.ForeignKey(Source, models.CASCADE, related_name="sightings")
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="sightings")
    digest = models.BigIntegerField()
    engagement = models.BigIntegerField(null=True)  # Apart from the rest, because it moves with every poll.
    record = models.TextField()  # The other fields of the Record, as JSON.
    row = models.PositiveIntegerField(null=True)  # Its place in its batch, by which a file's next reading finds it.
    revised = models.BooleanField(default=False)  # It replaced an earlier version in the same feed.


class ArticleKey(models.Model):
    """A name of an article, hashed: its URL, a vendor's id, its id within one file, or its content."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="+", db_index=False)
    key = models.BigIntegerField()
    article = models.ForeignKey(Article, models.CASCADE, related_name="keys")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["domain", "key"], name="one_article_per_key")]


class Tombstone(models.Model):
    """The hashed key of an erased author, or of one of their articles. Whatever bears it is never stored again."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="tombstones", db_index=False)
    key = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["domain", "key"], name="one_tombstone_per_key")]
