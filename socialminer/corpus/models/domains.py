from datetime import date, timedelta
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models
from django.utils import timezone

from socialminer.accounts.models import Team


class _LivingDomains(models.Manager["Domain"]):
    def get_queryset(self) -> models.QuerySet["Domain"]:
        return super().get_queryset().filter(deleted_at=None)


class Domain(models.Model):
    """A subject under study. Change it through `corpus.domains`, so that the analysis follows."""

    class AuthorityMethod(models.TextChoices):
        PAGERANK = "pagerank", "PageRank"
        HITS = "hits", "HITS"

    team = models.ForeignKey(Team, models.PROTECT, related_name="domains")
    name = models.CharField(max_length=100)
    slug = models.SlugField(max_length=120, unique=True, allow_unicode=True)
    query = models.ForeignKey("QueryVersion", models.SET_NULL, null=True, related_name="+")
    language = models.CharField(max_length=8, blank=True)
    time_zone = models.CharField(max_length=64, default="UTC")
    is_example = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    window_days = models.PositiveSmallIntegerField(default=4)
    step_days = models.PositiveSmallIntegerField(default=2)
    topic_settings = models.JSONField(default=dict)  # The fields of TopicSettings that were chosen.
    authority_method = models.CharField(max_length=10, choices=AuthorityMethod, default=AuthorityMethod.PAGERANK)

    # Goes up with every change to articles, links or settings. Whatever is derived remembers the value it has seen.
    revision = models.PositiveBigIntegerField(default=0)

    retention_days = models.PositiveIntegerField(null=True)  # Older articles are deleted, and not taken in.
    expired_before = models.DateField(null=True)  # Retention has deleted the articles before this day.
    deleted_at = models.DateTimeField(null=True)  # It is kept for a while, so that this can be undone.

    objects = _LivingDomains()
    with_deleted = models.Manager["Domain"]()

    def __str__(self) -> str:
        return self.name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def query_text(self) -> str:
        return self.query.text if self.query else ""

    def today(self) -> date:
        return timezone.localdate(timezone=self.zone)

    def first_kept_day(self) -> date | None:
        return self.today() - timedelta(days=self.retention_days) if self.retention_days else None


class QueryVersion(models.Model):
    """Never changed: an edit is a new version."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="query_versions")
    number = models.PositiveIntegerField()
    text = models.TextField()
    reason = models.TextField(blank=True)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["domain", "number"], name="one_query_per_number")]


class Day(models.Model):
    """A day's count of mentions, and the domain's revision when they last changed. Kept by `corpus.changes`."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="days", db_index=False)
    date = models.DateField()
    mentions = models.PositiveIntegerField(default=0)
    revision = models.PositiveBigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["domain", "date"], name="one_row_per_day")]
