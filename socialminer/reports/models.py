from django.conf import settings
from django.db import models
from django.utils import timezone

from socialminer.corpus.models import Domain
from socialminer.reports.design import LONGEST_TITLE
from socialminer.reports.style import ACCENT, SECOND, Style


class Asset(models.Model):
    """A logo or a slide template. Never changed, so layouts and frozen reports can share one."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="report_assets")
    name = models.TextField()
    content = models.BinaryField()


class Styled(models.Model):
    accent = models.CharField(max_length=7, default=ACCENT)
    second = models.CharField(max_length=7, default=SECOND)
    logo = models.ForeignKey(Asset, models.RESTRICT, null=True, related_name="+")
    template = models.ForeignKey(Asset, models.RESTRICT, null=True, related_name="+")

    class Meta:
        abstract = True

    def style(self) -> Style:
        logo, template = (bytes(asset.content) if asset else b"" for asset in (self.logo, self.template))
        return Style(self.accent, self.second, logo, template)


class Layout(Styled):
    """A report that can be made again for any period."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="report_layouts")
    title = models.CharField(max_length=LONGEST_TITLE)
    sections = models.JSONField()
    params = models.JSONField(default=dict)  # Of a Selection, with the dates that were last worked on.

    class Meta:
        ordering = ["title", "pk"]

    def __str__(self) -> str:
        return self.title


class Findings(models.Model):
    """What the analyst wrote under one panel. It belongs to a period, so next month's report starts without it."""

    layout = models.ForeignKey(Layout, models.CASCADE, related_name="findings", db_index=False)
    period = models.CharField(max_length=21)
    panel = models.CharField(max_length=40)
    lines = models.JSONField()
    written_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")  # Last.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["layout", "period", "panel"], name="one_findings_per_panel")]


class FrozenReport(Styled):
    """A report as it was at one moment. It refers to no article, so nothing but `erasing` ever changes it."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="frozen_reports")
    layout = models.ForeignKey(Layout, models.SET_NULL, null=True, related_name="frozen")
    title = models.CharField(max_length=LONGEST_TITLE)
    key = models.CharField(max_length=200, blank=True)  # Of the job that froze it.
    period = models.TextField()  # In words.
    count = models.PositiveBigIntegerField()
    query_version = models.PositiveIntegerField(null=True)
    format_version = models.PositiveSmallIntegerField()
    document = models.TextField()  # The Report, as JSON.
    columns = models.JSONField()
    complete = models.BooleanField(default=False)  # All its rows are stored. Until then it is not shown.
    erasures = models.PositiveIntegerField(default=0)  # How many people were erased from it.
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-created_at", "-pk"]

    def __str__(self) -> str:
        return f"{self.title} · {self.period}"

    @property
    def may_hold_internals(self) -> bool:
        """Since format 2, a report names no file and has only the notes that were ticked for it."""
        return self.format_version == 1


class FrozenRows(models.Model):
    """Some of a frozen report's rows of one kind, as compressed JSON. Their order is that of the primary key."""

    report = models.ForeignKey(FrozenReport, models.CASCADE, related_name="chunks")
    kind = models.CharField(max_length=10)
    content = models.BinaryField()


class ShareLink(models.Model):
    report = models.ForeignKey(FrozenReport, models.CASCADE, related_name="links")
    token = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-created_at"]

    @property
    def has_expired(self) -> bool:
        return self.expires_at <= timezone.now()
