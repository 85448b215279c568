"""The rater's and the analyst's labels are kept apart. `corpus.models.Tone` holds the one that counts."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from socialminer.corpus.models import Article, Domain


class RatingState(models.Model):
    """What has been asked of a domain's ratings, and how far the job has got."""

    domain = models.OneToOneField(Domain, models.CASCADE, primary_key=True, related_name="opinion")
    requests = models.PositiveIntegerField(default=0)  # Rises with anything that calls for the job.
    rated_revision = models.BigIntegerField(default=-1)
    rated_brands = models.TextField(blank=True)  # The names and queries that the passages were cut by.
    rated_sources = models.JSONField(default=dict)  # By a source's id, the brands that it was then taken to be for.


class Rater(models.Model):
    """The model that rates all of a domain's articles. A new one takes its place as a new row."""

    domain = models.OneToOneField(Domain, models.CASCADE, related_name="rater")
    model = models.TextField(blank=True)  # An ONNX classifier's hub name or folder; empty for the built-in rater.
    languages = models.TextField(default="en")  # Separated by spaces.
    applied = models.BooleanField(default=False)  # To every article that was stored when it came.

    lessons = models.BigIntegerField(default=-1)  # A hash of the judgements that it was trained on.
    learned_from = models.PositiveIntegerField(default=0)
    features_version = models.PositiveSmallIntegerField(default=0)
    words = models.JSONField(default=list)
    weights = models.JSONField(null=True)
    # For each passage that it learned from, by its judgement's key: the label given without having seen it.
    held_out = models.JSONField(default=dict)


class Rating(models.Model):
    """A rater's verdict on what an article says of one brand. A passage that it cannot judge has no row."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="ratings", db_index=False)
    brand = models.CharField(max_length=20)  # Brand.key.
    label = models.CharField(max_length=10)
    confidence = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["article", "brand"], name="one_rating_per_brand")]


class Judgement(models.Model):
    """An analyst's verdict, which outranks every other."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="judgements")
    article = models.ForeignKey(Article, models.CASCADE, related_name="judgements", db_index=False)
    brand = models.CharField(max_length=20)
    label = models.CharField(max_length=10, blank=True)  # Empty: not about the brand, or impossible to tell.
    sampled = models.BooleanField(default=False)  # Drawn at random and judged blind, so it measures accuracy.
    judged_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    judged_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["article", "brand"], name="one_judgement_per_brand")]
