"""The services as templates see them. A template would call a class, and so cannot be given one."""

from typing import Any

from socialminer.sources.services.table import SERVICES

ABOUT: dict[str, dict[str, Any]] = {
    key: {name: getattr(service, name) for name in ("key", "name", "description", "notices", "fields", "per_site")}
    for key, service in SERVICES.items()
}
