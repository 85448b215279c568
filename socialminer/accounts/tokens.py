"""Tokens for the API."""

import hashlib
import secrets
from datetime import datetime

from django.db.models import Case, F, QuerySet, When

from socialminer.accounts.models import Membership, Token, User
from socialminer.errors import UserError

REQUESTS_PER_MINUTE = 600
MOST_TOKENS = 20  # For one person in one team.


def digest(secret: str) -> str:
    """Our secrets are long and random, so a plain hash is as good as a slow one."""
    return hashlib.sha256(secret.encode()).hexdigest()


def create_token(membership: Membership, name: str, *, may_write: bool = False) -> str:
    """The secret. It cannot be looked up again."""
    names = [taken.casefold() for taken in membership.tokens.values_list("name", flat=True)]
    if name.casefold() in names:
        raise UserError(f"You have a token called “{name}” already. Revoke it, or choose another name.", field="name")
    if len(names) >= MOST_TOKENS:
        raise UserError(f"You have {MOST_TOKENS} tokens for this team already. Revoke one first.")
    secret = f"sm_{secrets.token_urlsafe(32)}"
    membership.tokens.create(name=name, digest=digest(secret), may_write=may_write)
    return secret


def tokens_of(user: User) -> QuerySet[Token]:
    return Token.objects.filter(membership__user=user)


def find_token(secret: str) -> Token | None:
    usable = Token.objects.filter(membership__user__is_active=True).select_related(
        "membership__user", "membership__team"
    )
    return usable.filter(digest=digest(secret)).first()


def admit(token: Token, now: datetime) -> bool:
    """Count a request, unless the token has used up this minute. One statement, so it holds across processes."""
    minute = now.replace(second=0, microsecond=0)
    with_room = Token.objects.filter(pk=token.pk).exclude(minute=minute, requests__gte=REQUESTS_PER_MINUTE)
    return with_room.update(requests=Case(When(minute=minute, then=F("requests") + 1), default=1), minute=minute) > 0
