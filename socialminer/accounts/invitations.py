"""Links that admit one person to a team."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from socialminer.accounts.models import Invitation, Membership, Role, Team, User
from socialminer.accounts.teams import managed_by
from socialminer.accounts.tokens import digest
from socialminer.errors import UserError

LIFETIME = timedelta(days=7)


def invite(team: Team, invitee: str, role: Role, by: User) -> str:
    """The link's token. It cannot be looked up again."""
    token, now = secrets.token_urlsafe(24), timezone.now()
    members = User.objects.filter(memberships__team=team)
    if member := members.filter(Q(username=invitee) | Q(email__iexact=invitee)).first():
        raise UserError(f"{member.username} is in this team already.", field="invitee")
    if any(map(is_open, _invitations_for(team, invitee))):
        raise UserError(f"{invitee} has an open invitation. Withdraw it to make a new link.", field="invitee")
    team.invitations.filter(expires_at__lte=now).delete()
    team.invitations.create(invitee=invitee, role=role, digest=digest(token), created_by=by, expires_at=now + LIFETIME)
    return token


def is_open(invitation: Invitation) -> bool:
    """An invitation lapses with its sender's right to send it, so that an owner who has left keeps no way back in."""
    return invitation.expires_at > timezone.now() and managed_by(invitation.created_by).contains(invitation.team)


def find_invitation(token: str) -> Invitation | None:
    invitation = Invitation.objects.select_related("team", "created_by").filter(digest=digest(token)).first()
    return invitation if invitation and is_open(invitation) else None


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """`user` may be a new one, who is then saved only if the invitation is still there."""
    if user.pk and user.memberships.filter(team=invitation.team).exists():
        raise UserError(f"You are in “{invitation.team.name}” already, so the invitation stays unused.")
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        raise UserError("This invitation has been used already.")
    if not user.pk:
        user.save()
    Membership.objects.create(user=user, team=invitation.team, role=invitation.role)
    # Any other link for the same person would now admit somebody else.
    for other in _invitations_for(invitation.team, invitation.invitee, user.username, user.email):
        other.delete()


def _invitations_for(team: Team, *names: str) -> list[Invitation]:
    wanted = {name.casefold() for name in names}
    return [invitation for invitation in team.invitations.all() if invitation.invitee.casefold() in wanted]
