import uuid
from pathlib import Path

from django.conf import settings
from django.db import models
from django.utils import timezone

from socialminer.accounts.models import Team
from socialminer.corpus.models import Domain


def waiting_folder() -> Path:
    return _folder("waiting")


def importing_folder() -> Path:
    return _folder("uploads")


def _folder(name: str) -> Path:
    folder = settings.DATA_DIR / name
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


class Upload(models.Model):
    """A file that is not imported until the analyst has checked how it is read."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="uploads")
    name = models.TextField()
    token = models.UUIDField(default=uuid.uuid4)
    options = models.JSONField(default=dict)  # ReadOptions.
    filtered = models.BooleanField(default=False)
    brand = models.TextField(blank=True, default="")  # One of `source_brands.choices`.
    created_at = models.DateTimeField(default=timezone.now)

    @property
    def path(self) -> Path:
        return waiting_folder() / self.token.hex


class SavedLayout(models.Model):
    """How a team reads every file that has a certain header."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="saved_layouts", db_index=False)
    fingerprint = models.CharField(max_length=64)
    name = models.TextField()  # The file that it was saved from.
    options = models.JSONField()
    saved_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "fingerprint"], name="one_layout_per_header")]
