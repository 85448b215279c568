"""One poll of a feed: what is new since the last, paging back where the feed allows."""

import hashlib
import zlib
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time
from typing import Any

from socialminer.sources.blogs.discovery import Located, locate_feed
from socialminer.sources.blogs.feeds import Entry, Feed, read_feed
from socialminer.sources.http.client import Client
from socialminer.sources.http.errors import FetchError
from socialminer.sources.http.response import LONGEST_PAUSE, Validators
from socialminer.sources.urls import canonical_url

MOST_PAGES = 10


@dataclass(frozen=True, slots=True)
class Refresh:
    url: str = field(repr=False)  # The address to ask from now on.
    position: dict[str, Any]  # Store it after the entries, never before.
    fresh_for: float
    feed: Feed | None = None  # None if it has not changed.
    entries: tuple[Entry, ...] = ()  # New or altered.
    oldest: datetime | None = None  # How far back this poll saw.
    overlaps: bool = True  # It reached an entry that the last poll had, so none can have been missed.


def refresh_feed(client: Client, url: str, position: dict[str, Any], since: datetime) -> Refresh:
    """With an empty `position`, `url` may also be a site's address. Raises FetchError."""
    reply = client.get(url, validators=Validators(*position.get("validators", ()))).ensure_ok()
    if position and reply.unchanged:
        validators = [reply.validators.etag, reply.validators.last_modified]
        return Refresh(reply.moved_to or url, {**position, "validators": validators}, reply.fresh_for)
    found = Located(reply.moved_to or url, reply, read_feed(reply)) if position else locate_feed(client, url, reply)
    seen: dict[str, str] = position.get("seen", {})
    entries = _paged(client, found, seen, since)
    return Refresh(
        url=found.url,
        position={
            "validators": [found.reply.validators.etag, found.reply.validators.last_modified],
            "seen": {_name(entry): _version(entry) for entry in found.feed.entries},
        },
        fresh_for=min(max(found.reply.fresh_for, found.feed.fresh_for), LONGEST_PAUSE),
        feed=found.feed,
        entries=tuple(entry for name, entry in entries.items() if seen.get(name) != _version(entry)),
        oldest=_oldest(entries),
        overlaps=not seen or not entries or bool(seen.keys() & entries.keys()),
    )


def _paged(client: Client, found: Located, seen: dict[str, str], since: datetime) -> dict[str, Entry]:
    feed = found.feed
    entries = {_name(entry): entry for entry in feed.entries}
    for number in range(2, MOST_PAGES + 1):
        oldest = _oldest(entries)
        if seen.keys() & entries.keys() or not oldest or oldest <= since or not (feed.older or feed.is_wordpress):
            break
        try:
            reply = client.get(feed.older) if feed.older else client.get(found.url, {"paged": number})
            feed = read_feed(reply.ensure_ok())
        except FetchError:  # WordPress answers 404 past its last page.
            break
        older = {name: entry for entry in feed.entries if (name := _name(entry)) not in entries}
        if not older:
            break
        entries |= older
    return entries


def _oldest(entries: dict[str, Entry]) -> datetime | None:
    return min((_moment(when) for entry in entries.values() if (when := entry.record.published)), default=None)


def _moment(when: datetime | date) -> datetime:
    return when if isinstance(when, datetime) else datetime.combine(when, time.min, UTC)


def _name(entry: Entry) -> str:
    name = entry.record.vendor_id or canonical_url(entry.record.url)
    return hashlib.blake2b(name.encode(), digest_size=6).hexdigest()


def _version(entry: Entry) -> str:
    return f"{zlib.crc32(f'{entry.record.title} {entry.record.text}'.encode()):x} {entry.comment_count}"
