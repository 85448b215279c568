import uuid

from django.conf import settings
from django.db import models
from django.utils import timezone

from socialminer.accounts.models import Team
from socialminer.corpus.annotations.models import SavedSearch
from socialminer.corpus.models import Article, Domain, Story
from socialminer.corpus.select.periods import Period
from socialminer.reports.models import FrozenReport, Layout
from socialminer.reports.periods import period_name
from socialminer.wording import day

WEBHOOKS = ("JSON", "Form", "XML")  # Apprise's names for the services that a program reads.


class MailServer(models.Model):
    """There is one at most."""

    class Security(models.TextChoices):
        STARTTLS = "starttls", "STARTTLS (usually port 587)"
        TLS = "tls", "TLS (usually port 465)"
        NONE = "none", "None (a relay on this machine or network)"

    host = models.CharField(max_length=253)
    port = models.PositiveIntegerField(default=587)
    security = models.CharField(max_length=10, choices=Security, default=Security.STARTTLS)
    username = models.CharField(max_length=254, blank=True)
    password = models.CharField(max_length=1000, blank=True)
    sender = models.EmailField()


class Target(models.Model):
    """A chat channel or webhook. Apprise calls it outside the address guard, so only administrators set one."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="alert_targets")
    name = models.CharField(max_length=60)
    url = models.TextField()  # A secret.
    service = models.CharField(max_length=60)

    def __str__(self) -> str:
        return f"{self.name} ({self.service_label})"

    @property
    def service_label(self) -> str:
        return "Teams" if "MSTeams" in self.service else "Webhook" if self.service in WEBHOOKS else self.service


class Kind(models.TextChoices):
    PEAK = "peak", "Peak"
    STORY = "story", "New or fast-rising story"
    SENTIMENT = "sentiment", "Turn in sentiment"
    SOURCE = "source", "Failing source"
    SEARCH = "search", "Saved search"
    DRAFT = "draft", "Report to approve"


class Watch(models.Model):
    """What a domain alerts on, and who is told."""

    domain = models.OneToOneField(Domain, models.CASCADE, primary_key=True, related_name="watch")
    silenced = models.JSONField(default=list)  # Kinds.
    addresses = models.JSONField(default=list)
    targets = models.ManyToManyField(Target, related_name="watches")
    server = models.TextField(blank=True)  # Where it was set up, for links while SOCIALMINER_URL is not set.
    failing = models.JSONField(default=list)  # Sources that were reported and have not recovered.


class SearchWatch(models.Model):
    search = models.OneToOneField(SavedSearch, models.CASCADE, primary_key=True, related_name="watch")
    after_article = models.BigIntegerField()  # What was stored before the watch began is no news.


class Alert(models.Model):
    domain = models.ForeignKey(Domain, models.CASCADE, related_name="alerts", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind)
    subject = models.CharField(max_length=30, blank=True)  # Which story, search, direction or draft.
    day = models.DateField()  # The last day on which it was still the same event.
    title = models.TextField()
    lines = models.JSONField(default=list)
    params = models.JSONField(default=dict)  # Of the Selection behind it.
    # What it quotes, so that it can be forgotten with them.
    articles = models.ManyToManyField(Article, related_name="alerts")
    stories = models.ManyToManyField(Story, related_name="alerts")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]
        indexes = [models.Index(fields=["domain", "kind", "day"], name="alert_by_event")]


class Schedule(models.Model):
    """A digest or report that goes out on a schedule, in the domain's time zone."""

    class Cadence(models.TextChoices):
        DAILY = "daily", "Daily digest"
        WEEKLY = "weekly", "Weekly report"
        MONTHLY = "monthly", "Monthly report"

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="schedules")
    cadence = models.CharField(max_length=10, choices=Cadence, default=Cadence.MONTHLY)
    hour = models.PositiveSmallIntegerField(default=8)
    addresses = models.JSONField(default=list)
    targets = models.ManyToManyField(Target, related_name="schedules", blank=True)  # For digests: chats take no files.
    # The standard report in a deleted layout's place could show a client more than was meant.
    layout = models.ForeignKey(Layout, models.RESTRICT, null=True, blank=True, related_name="schedules")
    attachment = models.CharField(max_length=10, default="pdf")
    needs_approval = models.BooleanField(default=True)  # A digest never waits.
    done_until = models.DateField()  # The end of the last period that was dealt with.

    @property
    def is_digest(self) -> bool:
        return self.cadence == self.Cadence.DAILY


class Dispatch(models.Model):
    """One period of a schedule. As the record of what was approved and sent, it outlives schedule and report."""

    class State(models.TextChoices):
        DRAFT = "draft"
        APPROVED = "approved"
        DISCARDED = "discarded"

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="dispatches")
    schedule = models.ForeignKey(Schedule, models.SET_NULL, null=True, related_name="dispatches")
    start = models.DateField()
    end = models.DateField()
    report = models.ForeignKey(FrozenReport, models.SET_NULL, null=True, related_name="dispatches")
    title = models.TextField(blank=True)  # The report's. A digest has neither.
    state = models.CharField(max_length=10, choices=State)
    decided_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return f"Digest of {day(self.start)}" if self.is_digest else f"{self.title} · {self.period}"

    @property
    def is_digest(self) -> bool:
        return self.start == self.end

    @property
    def period(self) -> str:
        """In the words of a frozen report."""
        return period_name(Period(self.start, self.end))


class Delivery(models.Model):
    """One message to one recipient. Its words are put together when it is sent, and are not kept."""

    class State(models.TextChoices):
        WAITING = "waiting"  # For its next try or, after the last, for somebody to ask for another.
        SENDING = "sending"
        SENT = "sent"
        UNCONFIRMED = "unconfirmed"  # It was handed over and no answer came, so only a person sends it again.
        STOPPED = "stopped"

    COMING = (State.WAITING, State.SENDING)

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="deliveries")
    alert = models.ForeignKey(Alert, models.CASCADE, null=True, related_name="deliveries")
    dispatch = models.ForeignKey(Dispatch, models.CASCADE, null=True, related_name="deliveries")
    address = models.EmailField(blank=True)
    target = models.ForeignKey(Target, models.SET_NULL, null=True, related_name="deliveries")
    target_name = models.CharField(max_length=60, blank=True)
    message_id = models.UUIDField(default=uuid.uuid4)  # The same on every try, so that a repeat can be dropped.
    state = models.CharField(max_length=12, choices=State, default=State.WAITING)
    due_at = models.DateTimeField(null=True, default=timezone.now, db_index=True)  # Empty when no try is planned.
    sent_at = models.DateTimeField(null=True)
    failures = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)

    @property
    def recipient(self) -> str:
        return self.address or self.target_name
