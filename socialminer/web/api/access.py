"""What a token may reach: its user's rights in its one team, and no change unless it may write."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.utils import timezone
from ninja.errors import Throttled
from ninja.security import HttpBearer

from socialminer.accounts.models import Role, Team, Token
from socialminer.accounts.tokens import admit, find_token
from socialminer.corpus.access import open_domain
from socialminer.corpus.models import Domain


class BearerToken(HttpBearer):
    def authenticate(self, request: Any, token: str) -> Token | None:
        found, now = find_token(token), timezone.now()
        if found is None:
            return None
        if not admit(found, now):
            raise Throttled(wait=60 - now.second)
        request.user, request.team = found.membership.user, found.membership.team  # For the activity log.
        return found


def token_of(request: HttpRequest) -> Token:
    return request.auth  # type: ignore[attr-defined]


def team_to_change(request: HttpRequest) -> Team:
    token = token_of(request)
    if not token.may_write or token.membership.role < Role.ANALYST:
        raise PermissionDenied("This needs a token that may write, and the role of analyst.")
    return token.membership.team


def domain_of(request: HttpRequest, slug: str, *, to_change: bool = False) -> Domain:
    membership = token_of(request).membership
    domain = open_domain(membership.user, slug)
    if domain.team_id != membership.team_id:
        raise Http404
    if to_change:
        team_to_change(request)
    request.domain = domain  # type: ignore[attr-defined]
    return domain
