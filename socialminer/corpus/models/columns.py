from django.db import models

from socialminer.corpus.models.domains import Domain


class Column(models.Model):
    """One field of a block of a domain's articles, packed for counting. Kept by `corpus.select.columns`."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="+", db_index=False)
    name = models.CharField(max_length=20)
    block = models.BigIntegerField()  # The id of its first article.
    low = models.BigIntegerField()  # With `high`, it lets a reader pass over the block.
    high = models.BigIntegerField()
    labels = models.TextField(blank=True)  # For a field of text: the JSON list that its numbers point into.
    data = models.BinaryField()  # Each value less `low`, in the narrowest unsigned integer that holds them all.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["domain", "name", "block"], name="one_column_per_block")]
