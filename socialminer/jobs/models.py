from django.db import models
from django.utils import timezone


class Job(models.Model):
    """One piece of work. The row is reused: asking for a new `version` of it makes it wait again."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    UNFINISHED = (State.WAITING, State.RUNNING)

    kind = models.CharField(max_length=50)
    key = models.CharField(max_length=200)
    domain_id = models.BigIntegerField(null=True)  # No foreign key: jobs know nothing of the corpus.
    version = models.CharField(max_length=200, blank=True)
    arguments = models.JSONField(default=dict)
    user_id = models.BigIntegerField(null=True)  # Set where the result is for one person alone, as a download is.

    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    requested_at = models.DateTimeField(default=timezone.now)
    not_before = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)
    failures = models.PositiveSmallIntegerField(default=0)  # Errors that its handler raised.
    deaths = models.PositiveSmallIntegerField(default=0)  # Workers that stopped while they held it.

    lease = models.CharField(max_length=32, blank=True)
    leased_until = models.DateTimeField(null=True)
    worker_host = models.CharField(max_length=255, blank=True)
    worker_pid = models.PositiveIntegerField(null=True)

    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)  # Zero while it is unknown.
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)
    dismissed = models.BooleanField(default=False)  # Somebody has seen that it failed, and pages stop saying so.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "key"], name="one_row_per_job")]
        indexes = [
            models.Index(fields=["state", "kind", "domain_id"], name="job_by_state"),
            models.Index(fields=["domain_id", "finished_at"], name="job_by_domain"),
        ]


class Heartbeat(models.Model):
    """When the scheduler, or a worker of a queue, was last seen alive."""

    name = models.CharField(max_length=30, primary_key=True)
    at = models.DateTimeField()
