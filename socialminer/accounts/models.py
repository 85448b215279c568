from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone


class User(AbstractUser):
    """A superuser administers the server: its teams, accounts, mail and notification targets."""


class Team(models.Model):
    name = models.CharField(max_length=100)

    def __str__(self) -> str:
        return self.name


class Role(models.IntegerChoices):
    """Each role may do all that the lower ones may."""

    VIEWER = 1
    ANALYST = 2
    OWNER = 3


class Membership(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    team = models.ForeignKey(Team, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "team"], name="one_role_per_team")]


class Invitation(models.Model):
    """A link that admits one person to a team. Only its digest is kept."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="invitations")
    role = models.PositiveSmallIntegerField(choices=Role)
    invitee = models.CharField(max_length=254)  # A name or an address, to tell invitations apart.
    digest = models.CharField(max_length=64, unique=True)
    created_by = models.ForeignKey(User, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()


class Attempt(models.Model):
    """A try at a password, kept while it counts towards a limit."""

    key = models.CharField(max_length=64, db_index=True)
    at = models.DateTimeField(default=timezone.now, db_index=True)


class Activity(models.Model):
    """A change that somebody made. It keeps names and not references, so that it outlives what it tells of."""

    at = models.DateTimeField(default=timezone.now)
    team = models.ForeignKey(Team, models.SET_NULL, null=True, related_name="activity")  # Empty: the server's own.
    username = models.CharField(max_length=150)
    domain_name = models.CharField(max_length=100, blank=True)
    sentence = models.TextField()


class Token(models.Model):
    """A key to the API, for one person in one team. Only its digest is kept."""

    membership = models.ForeignKey(Membership, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    may_write = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    minute = models.DateTimeField(null=True)  # The last one in which it was used.
    requests = models.PositiveIntegerField(default=0)  # In that minute.
