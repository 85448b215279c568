"""The side navigation, and what else every template may rely on."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest
from django.urls import NoReverseMatch, reverse
from django.utils.encoding import escape_uri_path

from socialminer.accounts.models import Role
from socialminer.corpus.access import domains_of
from socialminer.web.routing import user_of

# Under each heading: a route's name, its label and its icon.
Menu = dict[str, list[tuple[str, str, str]]]

DOMAIN_MENU: Menu = {
    "": [("overview", "Overview", "home"), ("explore", "Explore", "search")],
    "What is said": [
        ("stories", "Stories", "layers"),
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
    "Share": [("reports", "Reports", "file"), ("alerts", "Alerts", "bell")],
    "Set up": [
        ("sources", "Sources", "feed"),
        ("imports", "Imports", "upload"),
        ("query", "Query", "filter"),
        ("settings", "Settings", "settings"),
    ],
}
GENERAL_MENU: Menu = {
    "": [("home", "All domains", "grid"), ("start", "New domain", "plus")],
    "Account": [("password", "Password", "person"), ("tokens", "API tokens", "key")],
}
ADMINISTRATOR_MENU: Menu = {"Server": [("keys", "Service keys", "key"), ("mail", "Mail", "mail")]}


@dataclass
class Entry:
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
    }
    if domain:
        context |= {"domain": domain, "can_change": domain.role >= Role.ANALYST}
    return context


def _entries(request: HttpRequest, slug: str | None) -> list[Entry]:
    general = GENERAL_MENU | (ADMINISTRATOR_MENU if user_of(request).is_superuser else {})
    entries = []
    for group, rows in (DOMAIN_MENU if slug else general).items():
        for name, label, icon in rows:
            try:
                entries.append(Entry(group, label, icon, reverse(name, args=[slug] if slug else [])))
            except NoReverseMatch:
                continue
    # A page belongs to the entry that it lies under. Everything lies under the first, which counts only as itself.
    here = escape_uri_path(request.path)
    for position, entry in enumerate(entries):
        entry.is_current = here.startswith(entry.url) if position else here == entry.url
    return entries
