"""The machine's verdicts and the analyst's edits, kept apart. `replay` joins them into Story and Article.story."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from socialminer.analysis.topics.models import Profile, Run, Topic
from socialminer.corpus.models import Article, Domain, Outlet, Story


class StoryRecord(models.Model):
    """A story's first name, and the extent of its mentions after edits."""

    story = models.OneToOneField(Story, models.CASCADE, primary_key=True, related_name="record")
    given_name = models.TextField()
    # Each a `naming.GivenName`, oldest first. Empty until stop words have had a say.
    namings = models.JSONField(default=list)
    first_day = models.DateField(null=True)
    last_day = models.DateField(null=True)


class Placement(models.Model):
    """The story that the linker gave an article."""

    article = models.OneToOneField(Article, models.CASCADE, primary_key=True, related_name="placement")
    story = models.ForeignKey(Story, models.CASCADE, related_name="placements")


class TopicPlacement(models.Model):
    topic = models.OneToOneField(Topic, models.CASCADE, primary_key=True, related_name="placement")
    story = models.ForeignKey(Story, models.CASCADE, related_name="topic_placements")


class LinkedRun(models.Model):
    """The fit of a run that the stories were linked from."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="linked")
    fitted_revision = models.PositiveBigIntegerField()
    linker_version = models.PositiveIntegerField()
    excused_revision = models.PositiveBigIntegerField(default=0)  # Up to here, its days only lost expired articles.


class Checkpoint(models.Model):
    """The linker's state after the run that starts on a day."""

    profile = models.ForeignKey(Profile, models.CASCADE, related_name="checkpoints")
    run_start = models.DateField()
    state = models.BinaryField()


class Edit(models.Model):
    """One decision of an analyst. Undoing it keeps the row."""

    class Kind(models.TextChoices):
        RENAME = "rename"
        MERGE = "merge"
        SPLIT = "split"
        MUTE = "mute"
        MOVE = "move"
        HIDE_ARTICLES = "hide-articles"
        HIDE_OUTLET = "hide-outlet"
        STOP_WORDS = "stop-words"

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="edits")
    kind = models.CharField(max_length=20, choices=Kind)
    summary = models.TextField()  # In the names of its day.
    story = models.ForeignKey(Story, models.CASCADE, null=True, related_name="edits")
    target = models.ForeignKey(Story, models.CASCADE, null=True, related_name="edits_into")
    articles = models.ManyToManyField(Article, related_name="edits")
    outlet = models.ForeignKey(Outlet, models.CASCADE, null=True, related_name="edits")
    text = models.TextField(blank=True)  # A name, stop words, or the query by which a split takes later articles too.
    since = models.DateField(null=True)  # Likewise, the day from which a split takes them.
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True)


class DayNote(models.Model):
    """An analyst's remark, pinned to a day on the domain's charts."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="day_notes")
    day = models.DateField()
    text = models.TextField()
    in_reports = models.BooleanField(default=False)  # Reports go to clients, so a note is the team's own unless ticked.
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["day", "pk"]
