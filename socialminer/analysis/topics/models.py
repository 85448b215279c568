from django.db import models

from socialminer.corpus.domains import read_topic_settings
from socialminer.corpus.models import Article, Domain, Story
from socialminer.mining.topics.types import TopicSettings, TopicTerm


class Profile(models.Model):
    """Everything but the articles that decides a run. Never changed: new settings build a new one beside it."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="profiles")
    window_days = models.PositiveSmallIntegerField()
    step_days = models.PositiveSmallIntegerField()
    time_zone = models.CharField(max_length=64)
    algorithm = models.PositiveIntegerField()
    topic_settings = models.JSONField()

    active = models.BooleanField(default=False)  # The one whose runs are shown.
    planned_revision = models.PositiveBigIntegerField(default=0)  # Jobs exist for the domain's changes up to here.
    published_revision = models.PositiveBigIntegerField(default=0)  # And these have been fitted.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["domain"], condition=models.Q(active=True), name="one_active_profile")
        ]

    @property
    def settings(self) -> TopicSettings:
        return read_topic_settings(self.topic_settings)


class Run(models.Model):
    """The analysis of one window. A window that has lost its articles keeps an empty run, which is never shown."""

    profile = models.ForeignKey(Profile, models.CASCADE, related_name="runs", db_index=False)
    start = models.DateField()
    end = models.DateField()
    size = models.PositiveIntegerField(default=0)  # Mentions in the window.
    fingerprint = models.BigIntegerField(null=True)  # Of its input, so that a change which alters none costs no fit.
    checked_revision = models.PositiveBigIntegerField()  # The domain's, when its input was last read.
    fitted_revision = models.PositiveBigIntegerField()  # The domain's, when its topics last changed.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["profile", "start"], name="one_run_per_window")]


class Topic(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="topics")
    number = models.PositiveIntegerField()  # From 1, largest first.
    name = models.TextField()
    size = models.PositiveIntegerField()
    stored_terms = models.JSONField()  # [word, relevance, forms], strongest first.
    story = models.ForeignKey(Story, models.SET_NULL, null=True, related_name="topics")

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return self.name

    @property
    def terms(self) -> list[TopicTerm]:
        return [TopicTerm(word, relevance, tuple(forms)) for word, relevance, forms in self.stored_terms]


class TopicMembership(models.Model):
    topic = models.ForeignKey(Topic, models.CASCADE, related_name="memberships")
    article = models.ForeignKey(Article, models.CASCADE, related_name="memberships")
    position = models.PositiveIntegerField()  # From 0, best fit first.
    fit = models.FloatField()
