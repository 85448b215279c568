"""The one-time link that creates the first owner. It stops working as soon as any user exists."""

from django.db import transaction
from django.utils.crypto import constant_time_compare, salted_hmac

from socialminer.accounts.models import Membership, Role, Team, User
from socialminer.accounts.teams import first_team
from socialminer.errors import UserError


def owner_token() -> str | None:
    if User.objects.exists():
        return None
    return salted_hmac("socialminer.first-owner", "", algorithm="sha256").hexdigest()[:40]


def is_owner_token(token: str) -> bool:
    expected = owner_token()
    return expected is not None and constant_time_compare(token, expected)


def create_owner(token: str, username: str, password: str, email: str = "") -> User:
    with transaction.atomic():
        # The lock makes two simultaneous uses of the link take turns.
        team = Team.objects.select_for_update().get(pk=first_team().pk)
        if not is_owner_token(token):
            raise UserError("This link has been used already.")
        user = User.objects.create_superuser(username, email, password)
        Membership.objects.create(user=user, team=team, role=Role.OWNER)
    return user
