from datetime import datetime, time, timedelta

from django.db import models
from django.utils import timezone

from socialminer.accounts.models import Team
from socialminer.corpus.models import Batch, Domain, Source

# Kinds of source, besides files and the services' keys.
FEED = "feed"
LINKS = "links"


class PollSchedule(models.Model):
    """A domain that has one is monitored."""

    class Interval(models.IntegerChoices):
        QUARTER_HOUR = 15, "Every 15 minutes"
        HOUR = 60, "Every hour"
        SIX_HOURS = 360, "Every 6 hours"
        DAY = 1440, "Once a day"

    domain = models.OneToOneField(Domain, models.CASCADE, primary_key=True, related_name="poll_schedule")
    minutes = models.PositiveIntegerField(choices=Interval, default=Interval.HOUR)
    paused = models.BooleanField(default=False)
    started_at = models.DateTimeField(default=timezone.now)
    queries = models.JSONField(default=dict)  # By brand, as the tracks have them.

    def pause_after(self, poll: datetime) -> timedelta:
        """However rare the polls, one falls in each day's first hour, so that yesterday is complete in the morning."""
        zone = self.domain.zone
        midnight = datetime.combine(poll.astimezone(zone).date() + timedelta(days=1), time(), zone)
        return min(timedelta(minutes=self.minutes), max(midnight - poll, timedelta(hours=1)))


class Collector(models.Model):
    """What a live source has beyond a file."""

    source = models.OneToOneField(Source, models.CASCADE, primary_key=True, related_name="collector")
    enabled = models.BooleanField(default=True)
    address = models.TextField(blank=True)  # A feed's or a forum's. Any feed's may be a secret: show only `host`.
    address_key = models.CharField(max_length=64, blank=True)  # Follows the address when a feed is found or moves.
    host = models.TextField(blank=True)
    channel = models.CharField(max_length=20, blank=True)
    is_alert = models.BooleanField(default=False)


class Track(models.Model):
    """Where one source stands with one brand's query. A feed has a single one, as it is filtered here."""

    collector = models.ForeignKey(Collector, models.CASCADE, related_name="tracks", db_index=False)
    brand = models.CharField(max_length=20, blank=True)
    query = models.TextField(blank=True)
    asked = models.TextField(blank=True)  # The query of the last poll. A track is due as long as the two differ.
    horizon = models.PositiveSmallIntegerField(default=0)  # How often the back-fill has been extended.
    position = models.JSONField(default=dict)
    due_at = models.DateTimeField(null=True, default=timezone.now)  # Empty once a feed is gone for good.

    status = models.CharField(max_length=20, blank=True)  # Of the last poll.
    message = models.TextField(blank=True)
    failures = models.PositiveIntegerField(default=0)  # In a row.
    succeeded_at = models.DateTimeField(null=True)
    newest_at = models.DateTimeField(null=True)  # The date of the newest result.
    found = models.PositiveIntegerField(default=0)
    # Periods, as pairs of Unix times.
    covered = models.JSONField(default=list)
    capped = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["collector", "brand"], name="one_track_per_brand")]


class Poll(models.Model):
    source = models.ForeignKey(Source, models.CASCADE, related_name="polls")
    brand = models.CharField(max_length=20, blank=True)
    batch = models.OneToOneField(Batch, models.CASCADE, null=True, related_name="poll")  # Empty if it found nothing.
    started_at = models.DateTimeField(default=timezone.now)
    status = models.CharField(max_length=20, blank=True)  # Empty while it runs, and if it was interrupted.
    message = models.TextField(blank=True)
    found = models.PositiveIntegerField(default=0)

    @property
    def unchanged(self) -> int:
        return self.batch.duplicates - self.batch.changed if self.batch else 0


class Event(models.Model):
    """A change in how a source collects, which may explain a change in volume."""

    class Kind(models.TextChoices):
        FAILED = "failed", "began to fail"
        RECOVERED = "recovered", "recovered"
        CAPPED = "capped", "had more results than it gives out"
        OFF = "off", "was switched off"
        ON = "on", "was switched on"

    source = models.ForeignKey(Source, models.CASCADE, related_name="events")
    brand = models.CharField(max_length=20, blank=True)
    kind = models.CharField(max_length=10, choices=Kind)
    at = models.DateTimeField(default=timezone.now)


class FetchTask(models.Model):
    """A page or thread to visit. The row stays afterwards, so that it is not visited again."""

    class Kind(models.TextChoices):
        CHECK = "check"  # A search result, which is stored only once it is judged.
        READ = "read"  # The page of a feed's entry that has only a summary.
        LINK = "link"
        THREAD = "thread"
        BLOGROLL = "blogroll"

    source = models.ForeignKey(Source, models.CASCADE, related_name="fetch_tasks", db_index=False)
    batch = models.ForeignKey(Batch, models.CASCADE, null=True, related_name="+")  # The poll that a result is from.
    kind = models.CharField(max_length=10, choices=Kind)
    key = models.BigIntegerField()
    host = models.TextField()
    details = models.JSONField(default=dict)
    dated = models.DateTimeField()  # The article's date: the newest go first.
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(null=True, default=timezone.now)
    attempts = models.PositiveSmallIntegerField(default=0)
    verdict = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "kind", "key"], name="one_fetch_task_per_key")]
        indexes = [
            models.Index(fields=["due_at"], name="fetch_task_by_due", condition=models.Q(due_at__isnull=False)),
            models.Index(fields=["source", "kind", "created_at"], name="fetch_task_by_age"),
        ]


class Credential(models.Model):
    """A team's account at a service. It is only ever sent to the server that it was entered for."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="credentials", db_index=False)
    service = models.CharField(max_length=30)
    site = models.TextField(blank=True)  # The server or forum, for a service that has many.
    settings = models.JSONField(default=dict)
    saved_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "service", "site"], name="one_credential_per_site")]


class HostTurn(models.Model):
    """The earliest moment at which any worker may ask a host again."""

    host = models.TextField(primary_key=True)
    free_at = models.FloatField(default=0)  # Unix time.
