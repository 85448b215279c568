from django.conf import settings
from django.db import models
from django.utils import timezone

from socialminer.corpus.models import Article, Domain


class ReadMark(models.Model):
    """Each user's own. Stars, notes and tags belong to the team."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    article = models.ForeignKey(Article, models.CASCADE, related_name="read_marks")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "article"], name="one_read_mark_per_user")]


class Star(models.Model):
    article = models.ForeignKey(Article, models.CASCADE, related_name="stars", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["article"], name="one_star_per_article")]


class Note(models.Model):
    article = models.ForeignKey(Article, models.CASCADE, related_name="notes")
    text = models.TextField()
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)


class Tag(models.Model):
    domain = models.ForeignKey(Domain, models.CASCADE, related_name="tags", db_index=False)
    name = models.CharField(max_length=60)
    reported = models.BooleanField(default=False)  # Reports show it as a category. Other tags stay within the team.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["domain", "name"], name="one_tag_per_name")]

    def __str__(self) -> str:
        return self.name


class Tagging(models.Model):
    tag = models.ForeignKey(Tag, models.CASCADE, related_name="taggings", db_index=False)
    article = models.ForeignKey(Article, models.CASCADE, related_name="taggings")
    automatic = models.BooleanField(default=False)  # Put there by a saved search, which may take it away again.
    removed = models.BooleanField(default=False)  # An analyst took it off; the row keeps searches from putting it back.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tag", "article"], name="one_tagging_per_pair")]


class SavedSearch(models.Model):
    domain = models.ForeignKey(Domain, models.CASCADE, related_name="saved_searches", db_index=False)
    name = models.CharField(max_length=60)
    params = models.JSONField()  # Of a Selection.
    tag = models.OneToOneField(Tag, models.SET_NULL, null=True, related_name="search")  # Given to all that it finds.
    tagged_revision = models.BigIntegerField(default=-1)  # The domain's, when it last did so.
    saved_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["domain", "name"], name="one_search_per_name")]
