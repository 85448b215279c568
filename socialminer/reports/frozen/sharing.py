"""Links that show one frozen report to anybody who has them."""

import secrets
import threading
from datetime import datetime, timedelta
from functools import lru_cache

from django.utils import timezone

from socialminer.accounts.models import User
from socialminer.errors import UserError
from socialminer.reports.formats.registry import FORMATS
from socialminer.reports.frozen.freezing import ClientContents
from socialminer.reports.models import FrozenReport, ShareLink

DEFAULT_DAYS, MOST_DAYS = 30, 366
# The others hold whole texts and the team's notes.
SHARED_FORMATS = ("pdf", "pptx")

_rendering = threading.Lock()


def share(frozen: FrozenReport, days: int = DEFAULT_DAYS, by: User | None = None) -> ShareLink:
    """Deleting the link revokes it."""
    if not 1 <= days <= MOST_DAYS:
        raise UserError(f"A link can last from 1 to {MOST_DAYS} days.", field="days")
    expiry = timezone.now() + timedelta(days=days)
    return frozen.links.create(token=secrets.token_urlsafe(32), expires_at=expiry, created_by=by)


def shared_report(token: str) -> FrozenReport | None:
    """An expired link, a revoked one and one that never was all look alike."""
    if not token.isprintable():
        return None
    reports = FrozenReport.objects.filter(domain__deleted_at=None)
    return reports.filter(links__token=token, links__expires_at__gt=timezone.now()).first()


def shared_file(frozen: FrozenReport, format_name: str) -> bytes:
    """Anybody with the link may ask, mail scanners too, so files are written one at a time, and the last few kept."""
    with _rendering:
        return _rendered(frozen, format_name, frozen.created_at, frozen.erasures)


@lru_cache(maxsize=8)
def _rendered(frozen: FrozenReport, format_name: str, *version: datetime | int) -> bytes:
    return FORMATS[format_name].as_bytes(ClientContents(frozen))
