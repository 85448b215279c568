"""Every route of the application, for tests that must hold on all of them."""

import re

from django.urls import URLResolver, get_resolver

_PARAMETER = re.compile(r"<(?:(\w+):)?(\w+)>")


def all_routes(patterns=None, prefix="/", namespace=""):
    """Pairs of a route, such as "/d/<str:slug>/topics/", and its name."""
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from all_routes(
                pattern.url_patterns,
                prefix + str(pattern.pattern),
                f"{pattern.namespace}:" if pattern.namespace else "",
            )
        else:
            yield prefix + str(pattern.pattern), f"{namespace}{pattern.name}"


def domain_routes():
    return [(route, name) for route, name in all_routes() if route.startswith("/d/")]


def address(route, domain, number=1):
    """The route, filled in with the domain's slug and with made-up values."""
    samples = {"int": str(number), "uuid": "00000000-0000-0000-0000-000000000000"}
    return _PARAMETER.sub(lambda it: domain.slug if it[2] == "slug" else samples.get(it[1], "2024-01-02"), route)
