"""Finding what is wrong with the settings. Each problem is one sentence that ends with its cure."""

import ipaddress
import os
import shutil
from difflib import get_close_matches
from urllib.parse import urlsplit

from django.conf import settings
from django.db import connection

from socialminer import environment
from socialminer.operations.health import broker_answers
from socialminer.operations.store import read_only_problem

_LEAST_FREE_BYTES = 200_000_000


def problems() -> list[str]:
    found = []
    for name in sorted(
        name for name in os.environ if name.startswith("SOCIALMINER_") and name not in environment.NAMES
    ):
        [likely] = get_close_matches(name, environment.NAMES, n=1, cutoff=0)
        found.append(f"{name} is no setting; remove it, or did you mean {likely}?")
    if not broker_answers():
        found.append("Redis does not answer at REDIS_URL; start it, or correct the address.")
    if shutil.disk_usage(settings.DATA_DIR).free < _LEAST_FREE_BYTES:
        found.append(f"The disk of {settings.DATA_DIR} is nearly full; make room, or move SOCIALMINER_DATA_DIR.")
    if os.name != "nt" and (settings.DATA_DIR / "secret.key").stat().st_mode & 0o077:
        found.append(f"Others can read the secret key; run chmod 600 {settings.DATA_DIR / 'secret.key'}.")
    return found + start_problems()


def start_problems(host: str = "127.0.0.1") -> list[str]:
    """What keeps a server from listening on `host`."""
    found = []
    if settings.REDIS_URL and "sqlite" in settings.DATABASES["default"]["ENGINE"]:
        found.append("REDIS_URL is set without DATABASE_URL; set both, or neither.")
    if connection.vendor == "sqlite" and not os.access(settings.DATA_DIR / environment.STORE_NAME, os.W_OK):
        found.append(read_only_problem())
    public = urlsplit(settings.PUBLIC_URL)
    if not (public.hostname or _is_loopback(host)):
        found.append(
            f"Other machines can reach {host}; put a TLS proxy in front and set SOCIALMINER_URL to its https address."
        )
    if public.scheme == "http" and not (settings.ALLOW_HTTP or _is_loopback(public.hostname or "")):
        found.append(
            "With an http address, passwords cross the network in the clear; give SOCIALMINER_URL an https one or, "
            "on a network that you trust, set SOCIALMINER_ALLOW_HTTP=yes."
        )
    return found


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
