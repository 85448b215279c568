"""Teams and their members. A team always keeps an owner who can log in."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import ProtectedError, QuerySet

from socialminer.accounts.models import Membership, Role, Team, User
from socialminer.errors import UserError

LONGEST_NAME = 100


def first_team() -> Team:
    """The first owner's team. Commands put their domains here, even before that owner exists."""
    return Team.objects.order_by("pk").first() or Team.objects.create(name="My team")


def teams_of(user: User, role: Role = Role.VIEWER) -> QuerySet[Team]:
    """The teams in which the user has at least this role."""
    return Team.objects.filter(memberships__user=user, memberships__role__gte=role).order_by("pk")


def managed_by(user: User) -> QuerySet[Team]:
    """The teams whose members the user may change. An administrator still sees no domain without being a member."""
    if not user.is_active:
        return Team.objects.none()
    return Team.objects.order_by("pk") if user.is_superuser else teams_of(user, Role.OWNER)


@transaction.atomic
def create_team(name: str, owner: User) -> Team:
    name = _checked(name)
    if Team.objects.filter(name__iexact=name).exists():
        raise UserError(f"There is already a team called “{name}”.", field="name")
    team = Team.objects.create(name=name)
    Membership.objects.create(team=team, user=owner, role=Role.OWNER)
    return team


def rename_team(team: Team, name: str) -> None:
    team.name = _checked(name)
    team.save(update_fields=["name"])


def delete_team(team: Team) -> None:
    try:
        team.delete()
    except ProtectedError:
        raise UserError("The team still has domains, perhaps deleted ones that can be brought back.") from None


def set_role(membership: Membership, role: Role) -> None:
    with _keeping_owners(Team.objects.filter(pk=membership.team_id)):
        Membership.objects.filter(pk=membership.pk).update(role=role)


def remove_member(membership: Membership) -> None:
    with _keeping_owners(Team.objects.filter(pk=membership.team_id)):
        Membership.objects.filter(pk=membership.pk).delete()


def change_account(user: User, **flags: bool) -> None:
    """Set `is_active` or `is_superuser`. The server always keeps an administrator who can log in."""
    with _keeping_owners(Team.objects.all()):
        User.objects.filter(pk=user.pk).update(**flags)
        if not User.objects.filter(is_superuser=True, is_active=True).exists():
            raise UserError("The server needs an administrator. Make somebody else one first.")


@contextmanager
def _keeping_owners(teams: QuerySet[Team]) -> Iterator[None]:
    with transaction.atomic():
        # The locks stop two owners from each stepping down in the belief that the other stays.
        locked = list(teams.select_for_update(no_key=True).order_by("pk"))
        yield
        owned = set(Membership.objects.filter(role=Role.OWNER, user__is_active=True).values_list("team", flat=True))
        if orphan := next((team for team in locked if team.pk not in owned), None):
            raise UserError(f"“{orphan.name}” needs an owner. Make somebody else one first.")


def _checked(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise UserError(f"A team needs a name of 1 to {LONGEST_NAME} characters.", field="name")
    return name
