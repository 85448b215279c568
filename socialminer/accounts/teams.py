"""Which team something belongs to."""

from socialminer.accounts.models import Role, Team, User


def first_team() -> Team:
    """The first owner's team. Commands put their domains here, even before that owner exists."""
    return Team.objects.order_by("pk").first() or Team.objects.create(name="My team")


def working_team(user: User) -> Team | None:
    """The team in which this user creates domains, if they may."""
    return Team.objects.filter(memberships__user=user, memberships__role__gte=Role.ANALYST).order_by("pk").first()
