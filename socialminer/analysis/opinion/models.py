"""Machine, vendor and analyst values are kept apart. `Article.sentiment` and `RivalSentiment` hold the winner."""

from collections.abc import Sequence
from datetime import date

from django.conf import settings
from django.db import models
from django.utils import timezone

from socialminer.corpus.models import Article, Domain


class Ledger(models.Model):
    """What has been asked of a domain's ratings, and how far the job has got."""

    domain = models.OneToOneField(Domain, models.CASCADE, primary_key=True, related_name="opinion")
    requests = models.PositiveIntegerField(default=0)  # Rises with anything that calls for the job.
    lessons = models.PositiveIntegerField(default=0)  # Rises with every change to the judgements.
    rated_revision = models.BigIntegerField(default=-1)
    rated_brands = models.TextField(blank=True)  # The names and queries that the passages were cut by.


class Rater(models.Model):
    """A model in force from one day on, until the next rater's day. A new month therefore leaves old ones alone."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="raters")
    since = models.DateField(null=True)  # The first rater of a domain has none.
    model = models.TextField(blank=True)  # An ONNX classifier's hub name or folder; empty for the built-in rater.
    languages = models.TextField(default="en")  # Separated by spaces.
    applied = models.BooleanField(default=False)

    lessons = models.IntegerField(default=-1)  # The ledger's, when it was trained.
    learned_from = models.PositiveIntegerField(default=0)
    features_version = models.PositiveSmallIntegerField(default=0)
    words = models.JSONField(default=list)
    weights = models.JSONField(null=True)
    # For each passage that it learned from, by its judgement's key: the label given without having seen it.
    held_out = models.JSONField(default=dict)


def in_force(raters: Sequence[Rater], day: date | None) -> Rater:
    """An undated article is in no past month, so it has the newest."""
    return next(rater for rater in reversed(raters) if not (day and rater.since and day < rater.since))


class Rating(models.Model):
    """A rater's verdict on what an article says of one brand. A passage that it cannot judge has no row."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="ratings", db_index=False)
    brand = models.CharField(max_length=20)  # Brand.key.
    label = models.CharField(max_length=10)
    sureness = models.FloatField()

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
