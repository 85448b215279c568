"""Links that set a new password. One lapses after a day, or once its user logs in or has a new password."""

from datetime import timedelta

from django.contrib.auth.tokens import default_token_generator
from django.core import signing

from socialminer.accounts.models import Role, User
from socialminer.accounts.teams import teams_of

LIFETIME = timedelta(days=1)
_SALT = "socialminer.password-reset"


def may_reset(issuer: User, user: User) -> bool:
    """Whoever holds the link can become the user, so that must give the issuer no team or right that they lack."""
    if not (issuer.is_active and user.is_active):
        return False
    if issuer.is_superuser or issuer == user:
        return True
    theirs = set(teams_of(user))
    return bool(theirs) and not user.is_superuser and theirs <= set(teams_of(issuer, Role.OWNER))


def reset_token(user: User, issuer: User) -> str:
    return signing.dumps([user.pk, issuer.pk, default_token_generator.make_token(user)], salt=_SALT)


def user_to_reset(token: str) -> User | None:
    try:
        user_id, issuer_id, proof = signing.loads(token, salt=_SALT, max_age=LIFETIME)
    except signing.BadSignature:
        return None
    user, issuer = (User.objects.filter(pk=pk).first() for pk in (user_id, issuer_id))
    # The right is judged now: the user may have joined another team since the link was made.
    is_valid = user and issuer and may_reset(issuer, user) and default_token_generator.check_token(user, proof)
    return user if is_valid else None
