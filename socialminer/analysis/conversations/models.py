"""The stored findings. People are referred to by handle: "a12" is author 12, and "o7" is outlet 7.

A study is replaced whole, and its lists of article ids are only ever read whole, so they are JSON and not rows.
"""

from django.db import models
from django.utils import timezone

from socialminer.corpus.models import Domain
from socialminer.mining.conversations.types import MEASURES, NO_THEME, Measure

MANY_VOICES = 8
FEW_VOICES = 2
TELLING_REPLIES = 5


class Study(models.Model):
    """The analysis of one scope."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="studies", db_index=False)
    key = models.CharField(max_length=100, unique=True)
    version = models.CharField(max_length=200)
    made_at = models.DateTimeField(default=timezone.now)

    community_name = models.TextField(blank=True)  # If it is the study of one community.
    messages = models.PositiveIntegerField()
    left_out = models.PositiveIntegerField()  # Older articles beyond the limit.
    grain = models.CharField(max_length=5)
    caveat = models.TextField(blank=True)
    ranked_by = models.CharField(max_length=10, default="expertise")  # One of the MEASURES.
    bridges = models.JSONField()  # [{"first", "second", "people", "connectors"}]

    class Meta:
        indexes = [models.Index(fields=["domain", "made_at"], name="study_by_age")]

    @property
    def measure(self) -> Measure:
        return MEASURES[self.ranked_by]

    @property
    def ranking(self) -> str:
        return f"Ranked by {self.measure.basis}."

    @property
    def cut_off(self) -> str:
        """In a sentence, if there were too many articles to read them all."""
        read = f"Only the newest {self.messages:,} articles were read, and {self.left_out:,} older ones were not."
        return f"{read} Choose a period to study those." if self.left_out else ""

    @property
    def too_thin(self) -> bool:
        """Finding no separate themes is no failure: one story or query seldom has any."""
        return self.caveat not in ("", NO_THEME)


class Theme(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="themes")
    number = models.PositiveSmallIntegerField()
    tensor = models.CharField(max_length=7)
    name = models.TextField()
    weight = models.FloatField()
    voices = models.FloatField()
    terms = models.JSONField()  # [{"name", "weight"}], like the next three; people also have a "handle".
    authors = models.JSONField()
    recipients = models.JSONField()
    days = models.JSONField()
    size = models.PositiveIntegerField()
    messages = models.JSONField()
    threads = models.JSONField()

    class Meta:
        ordering = ["number"]

    @property
    def driven_by(self) -> str:
        return (
            "one voice" if self.voices < FEW_VOICES else "a few voices" if self.voices < MANY_VOICES else "many voices"
        )


class Community(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="communities")
    number = models.PositiveSmallIntegerField()
    name = models.TextField()
    terms = models.JSONField()
    members = models.JSONField()
    people = models.PositiveIntegerField()
    messages = models.PositiveIntegerField()
    size = models.PositiveIntegerField()
    anchor = models.BigIntegerField()  # Its most typical thread, by which it is found again after a refresh.
    threads = models.JSONField()

    class Meta:
        ordering = ["number"]


class Person(models.Model):
    """An author, or an outlet in an author's place. `FoundPerson` explains the measures."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="people", db_index=False)
    handle = models.CharField(max_length=20)
    name = models.TextField()
    rank = models.PositiveIntegerField()
    score = models.FloatField()
    messages = models.PositiveIntegerField()
    posts = models.PositiveIntegerField()
    replies = models.PositiveIntegerField()
    replies_received = models.PositiveIntegerField()
    citations_received = models.PositiveIntegerField()
    responders = models.PositiveIntegerField()
    engagement = models.FloatField()  # A sum of 64-bit counts need not be one.
    originals = models.PositiveIntegerField(default=0)
    pickups = models.PositiveIntegerField(default=0)
    on_theme = models.PositiveIntegerField()
    hub = models.FloatField()
    authority = models.FloatField()
    divergence = models.FloatField(null=True)
    community = models.PositiveSmallIntegerField(null=True)  # Its number.
    themes = models.JSONField()  # [{"number", "name", "tensor", "share"}]
    partners = models.JSONField()  # [{"handle", "name", "sent", "received"}]
    best = models.JSONField()
    written = models.JSONField()
    received = models.JSONField()

    class Meta:
        ordering = ["rank"]
        constraints = [models.UniqueConstraint(fields=["study", "handle"], name="one_person_per_handle")]

    @property
    def is_outlet(self) -> bool:
        return self.handle.startswith("o")

    @property
    def corpus_id(self) -> int:
        """Of the author or the outlet."""
        return int(self.handle[1:])

    @property
    def telling_divergence(self) -> float | None:
        """Over fewer replies it mostly measures how few words they hold."""
        return self.divergence if self.replies >= TELLING_REPLIES else None

    @property
    def responses(self) -> int:
        return self.replies_received + self.citations_received
