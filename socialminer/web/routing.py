"""The two ways to declare a route. Both need a login, which the middleware sees to."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.urls import URLPattern, path, reverse
from django.utils import timezone

from socialminer.accounts.models import Role, Team, User
from socialminer.accounts.teams import teams_of
from socialminer.corpus.access import open_domain
from socialminer.errors import UserError

View = Callable[..., HttpResponseBase]


def user_of(request: HttpRequest) -> User:
    return cast(User, request.user)


def team_of(request: HttpRequest, needs: Role = Role.ANALYST) -> Team:
    """The team that the `team` parameter names, among those where the user has this role.

    A page may start on the first. A form must say which it means, or a domain could land in another client's team.
    """
    teams = list(teams_of(user_of(request), needs))
    named = request.POST.get("team") or request.GET.get("team")
    team = next((team for team in teams if not named or named == str(team.pk)), None)
    if team is None:
        raise PermissionDenied(f"This needs the role of {needs.label.lower()} in a team.")
    if request.method == "POST" and not named and len(teams) > 1:
        raise UserError("Choose the team first.")
    request.team, request.teams = team, teams  # type: ignore[attr-defined]
    return team


def absolute(request: HttpRequest, address: str) -> str:
    """An address to hand to somebody else."""
    return settings.PUBLIC_URL + address if settings.PUBLIC_URL else request.build_absolute_uri(address)


def absolute_url(request: HttpRequest, name: str, *arguments: object) -> str:
    return absolute(request, reverse(name, args=arguments))


def domain_page(route: str, view: View, name: str, *, needs: Role | None = None) -> URLPattern:
    """A route under /d/<slug>/, whose view is called as `view(request, domain, ...)` in the domain's time zone.

    Unless `needs` says otherwise, a viewer may GET it and any other method takes an analyst.
    """

    @wraps(view)
    def guarded(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponseBase:
        role = needs or (Role.VIEWER if request.method in ("GET", "HEAD") else Role.ANALYST)
        domain = open_domain(user_of(request), slug, role)
        request.domain = domain  # type: ignore[attr-defined]
        with timezone.override(domain.zone):
            return view(request, domain, **arguments)

    return path(f"d/<str:slug>/{route}", guarded, name=name)


def page(route: str, view: View, name: str, *, administrators: bool = False) -> URLPattern:
    """A route that belongs to no domain."""

    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if administrators and not user_of(request).is_superuser:
            raise PermissionDenied("Only an administrator of this server may open this page.")
        return view(request, **arguments)

    return path(route, guarded, name=name)
