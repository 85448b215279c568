"""Limits on tries at a password. They are rows, so they hold across processes and restarts."""

from collections.abc import Iterable, Mapping
from datetime import timedelta

from django.utils import timezone
from django.utils.crypto import salted_hmac

from socialminer.accounts.models import Attempt
from socialminer.errors import UserError

WINDOW_MINUTES = 15
FROM_ONE_PLACE = 10
FROM_EVERYWHERE = 50


def login_limits(username: str, address: str, known_browser: str = "") -> dict[str, int]:
    """Every limit is on one name, so nobody can lock out a whole office.

    A browser that has logged in under that name before has a count of its own, which no stranger can use up.
    """
    if known_browser:
        return {f"browser {known_browser} {username}": FROM_ONE_PLACE}
    return {f"address {address} {username}": FROM_ONE_PLACE, f"name {username}": FROM_EVERYWHERE}


def count_attempt(limits: Mapping[str, int]) -> None:
    """Count one try against each limit, or refuse it. A refused try does not lengthen the wait."""
    Attempt.objects.filter(at__lt=timezone.now() - timedelta(minutes=WINDOW_MINUTES)).delete()
    # Stored before it is counted, so that simultaneous tries see each other.
    made = [Attempt.objects.create(key=_hidden(key)) for key in limits]
    if any(Attempt.objects.filter(key=_hidden(key)).count() > most for key, most in limits.items()):
        Attempt.objects.filter(pk__in=[attempt.pk for attempt in made]).delete()
        raise UserError(f"Too many attempts. Try again in {WINDOW_MINUTES} minutes.")


def forgive(keys: Iterable[str]) -> None:
    Attempt.objects.filter(key__in=[_hidden(key) for key in keys]).delete()


def _hidden(key: str) -> str:
    # People type their password into the name field.
    return salted_hmac("socialminer.attempt", key, algorithm="sha256").hexdigest()
