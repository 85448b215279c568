"""Which services SOCIALMINER_SERVICES lets this server call."""

from django.conf import settings
from django.db.models import Q

from socialminer.monitoring.models import FEED, LINKS


def listed_services() -> dict[str, str] | None:
    """Each listed key, with the address that replaces its usual one, if any. None allows all."""
    if settings.SERVICES is None:
        return None
    return {key: address for key, _, address in (entry.partition("=") for entry in settings.SERVICES)}


def is_allowed(kind: str) -> bool:
    listed = listed_services()
    return listed is None or kind in (FEED, LINKS, *listed)


def working(source: str) -> Q:
    """The condition that the Source at this path is to be collected from now."""
    switched_on = Q(**{f"{source}__collector__enabled": True, f"{source}__domain__poll_schedule__paused": False})
    switched_on &= Q(**{f"{source}__domain__deleted_at": None})
    listed = listed_services()
    return switched_on if listed is None else switched_on & Q(**{f"{source}__kind__in": [FEED, LINKS, *listed]})
