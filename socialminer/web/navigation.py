"""The side navigation, and what else every template may rely on."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from django.utils.encoding import escape_uri_path

from socialminer.accounts.models import Role, User
from socialminer.accounts.teams import teams_of
from socialminer.corpus.access import domains_of
from socialminer.web.routing import user_of

# Under each heading: a route's name, its label and its icon.
Menu = dict[str, list[tuple[str, str, str]]]

DOMAIN_MENU: Menu = {
    "": [("overview", "Overview", "home"), ("explore", "Explore", "search")],
    "What is said": [
        ("stories", "Stories", "layers"),
        ("peaks", "Peaks", "chart"),
        ("topics", "Topics", "grid"),
        ("trend", "Trends", "rise"),
        ("opinion", "Opinion", "smile"),
        ("compare", "Compare", "compare"),
    ],
    "Who says it": [
        ("outlets", "Outlets", "globe"),
        ("conversations", "Conversations", "comment"),
        ("experts", "Experts", "people"),
    ],
    "Share": [("reports", "Reports", "file"), ("schedules", "Scheduled", "calendar"), ("alerts", "Alerts", "bell")],
    "Set up": [
        ("sources", "Sources", "feed"),
        ("imports", "Imports", "upload"),
        ("query", "Query", "filter"),
        ("edits", "Edits", "edit"),
        ("settings", "Settings", "settings"),
    ],
}
GENERAL_MENU: Menu = {
    "": [("home", "Morning", "grid"), ("start", "New domain", "plus"), ("jobs", "Jobs", "clock")],
    "Account": [("password", "Your account", "person"), ("tokens", "API tokens", "key")],
    "Team": [
        ("teams", "Teams", "people"),
        ("keys", "Service keys", "feed"),
        ("activity", "Activity", "file"),
        ("trash", "Deleted domains", "trash"),
    ],
    "Server": [("people", "Accounts", "person"), ("mail", "Mail", "mail"), ("targets", "Alert targets", "bell")],
}
_FOR_ROLE = {
    "tokens": Role.VIEWER,
    "start": Role.ANALYST,
    "keys": Role.OWNER,
    "activity": Role.OWNER,
    "trash": Role.OWNER,
}
_FOR_ADMINISTRATORS = {"people", "mail", "targets"}


@dataclass
class NavigationEntry:
    group: str
    label: str
    icon: str
    url: str
    is_current: bool = False


def frame(request: HttpRequest) -> dict[str, Any]:
    """The context processor. Templates call what is costly only if they show it."""
    domain = getattr(request, "domain", None)
    context: dict[str, Any] = {
        "navigation": lambda: _entries(request, domain.slug if domain else None),
        "my_domains": lambda: domains_of(user_of(request)),
        "may_create": lambda: teams_of(user_of(request), Role.ANALYST).exists(),
    }
    if domain:
        context |= {"domain": domain, "can_change": domain.role >= Role.ANALYST}
    return context


def _general_menu(user: User) -> Menu:
    best = max(user.memberships.values_list("role", flat=True), default=0)
    closed = {name for name, role in _FOR_ROLE.items() if role > best} | _FOR_ADMINISTRATORS
    if user.is_superuser:
        closed -= {"activity", *_FOR_ADMINISTRATORS}
    return {group: [row for row in rows if row[0] not in closed] for group, rows in GENERAL_MENU.items()}


def _entries(request: HttpRequest, slug: str | None) -> list[NavigationEntry]:
    menu, arguments = (DOMAIN_MENU, [slug]) if slug else (_general_menu(user_of(request)), [])
    entries = [
        NavigationEntry(group, label, icon, reverse(name, args=arguments))
        for group, rows in menu.items()
        for name, label, icon in rows
    ]
    # A page belongs to the entry that it lies under. Everything lies under the first, which counts only as itself.
    here = escape_uri_path(request.path)
    for position, entry in enumerate(entries):
        entry.is_current = here.startswith(entry.url) if position else here == entry.url
    return entries
