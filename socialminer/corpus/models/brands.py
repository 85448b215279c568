"""Rivals, the brands of files, tones, milestones and edits of the query. Stores label these tables "workbench"."""

from django.db import models
from django.utils import timezone

from socialminer.corpus.models.arrival import Sighting, Source
from socialminer.corpus.models.articles import Article
from socialminer.corpus.models.domains import Domain, QueryVersion


class _ComparedRivals(models.Manager["Rival"]):
    def get_queryset(self) -> models.QuerySet["Rival"]:
        return super().get_queryset().filter(removed_at=None)


class Rival(models.Model):
    """A brand compared with the domain's own. It shares the exclusions of the domain's query."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="rivals")
    name = models.CharField(max_length=100)
    query = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
    edited_at = models.DateTimeField(null=True)  # When its query last changed.
    removed_at = models.DateTimeField(null=True)  # The row stays, for the day when it is added back.

    objects = _ComparedRivals()
    with_removed = models.Manager["Rival"]()

    class Meta:
        app_label = "workbench"

    def __str__(self) -> str:
        return self.name


class SourceBrand(models.Model):
    """Which brands a file was collected for. Where that is unclear, it has no row."""

    source = models.OneToOneField(Source, models.CASCADE, primary_key=True, related_name="brand")
    brands = models.JSONField()  # Their keys. None at all: it was collected for some other subject.
    every_row = models.BooleanField(default=False)  # Each is about its one brand without naming it, as reviews are.
    chosen = models.BooleanField(default=False)  # By a person, and not worked out from the file.

    class Meta:
        app_label = "workbench"


class RowBrand(models.Model):
    """What a file's brand column says of one row."""

    sighting = models.OneToOneField(Sighting, models.CASCADE, primary_key=True, related_name="row_brand")
    source = models.ForeignKey(Source, models.CASCADE, related_name="row_brands")
    digest = models.BigIntegerField()  # The sighting's, which changes if the file is read again in another way.
    name = models.TextField()
    brand = models.CharField(max_length=20, blank=True)  # Brand.key. Empty for any other company.

    class Meta:
        app_label = "workbench"


class BrandFilter(models.Model):
    """A file whose brand decides whether the query filters it."""

    source = models.OneToOneField(Source, models.CASCADE, primary_key=True, related_name="brand_filter")
    asked = models.BooleanField()  # Whether it was imported to be filtered, which holds again if its brand changes.

    class Meta:
        app_label = "workbench"


class Tone(models.Model):
    """The winning label for a brand that an article is about, or was judged for. Written by the analysis."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="tones", db_index=False)
    brand = models.CharField(max_length=20)  # Brand.key.
    label = models.CharField(max_length=10)
    origin = models.CharField(max_length=10)  # "analyst", "stars", "vendor" or "rater".

    class Meta:
        app_label = "workbench"
        constraints = [models.UniqueConstraint(fields=["article", "brand"], name="one_tone_per_brand")]


class RivalStory(models.Model):
    """A week's topic among a rival's articles that the domain's own stories never see. Written by the analysis."""

    rival = models.ForeignKey(Rival, models.CASCADE, related_name="stories")
    week = models.DateField()  # Its Monday.
    name = models.TextField()
    articles = models.ManyToManyField(Article, related_name="rival_stories")

    class Meta:
        app_label = "workbench"

    def __str__(self) -> str:
        return self.name


class QueryEdit(models.Model):
    """What saving a version of the query did."""

    version = models.OneToOneField(QueryVersion, models.CASCADE, primary_key=True, related_name="edit")
    recounted = models.BooleanField()
    left = models.PositiveIntegerField(default=0)
    arrived = models.PositiveIntegerField(default=0)
    filtered_imports = models.JSONField(default=list)  # Sources that came in whole and that this version filters.
    swapped = models.BooleanField(default=False)  # The own brand changed places with a rival.

    class Meta:
        app_label = "workbench"


class Milestone(models.Model):
    """A day to compare around, such as a launch."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="milestones")
    day = models.DateField()
    name = models.CharField(max_length=100)

    class Meta:
        app_label = "workbench"
