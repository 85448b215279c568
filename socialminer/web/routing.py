"""The two ways to declare a route. Both need a login, which the middleware sees to."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.urls import URLPattern, path
from django.utils import timezone

from socialminer.accounts.models import Role, Team, User
from socialminer.accounts.teams import working_team
from socialminer.corpus.access import open_domain

View = Callable[..., HttpResponseBase]


def user_of(request: HttpRequest) -> User:
    return cast(User, request.user)


def team_of(request: HttpRequest) -> Team:
    """The team that gets a domain which this request creates."""
    team = working_team(user_of(request))
    if team is None:
        raise PermissionDenied("Creating a domain needs the role of analyst.")
    return team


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
