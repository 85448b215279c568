"""One poll of a feed: what is new since the last, paging back where the feed allows."""

import hashlib
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, time
from itertools import dropwhile
from typing import Any, NamedTuple

from socialminer.sources.blogs.discovery import LocatedFeed, locate_feed
from socialminer.sources.blogs.feeds import Feed, FeedEntry, read_feed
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
    entries: tuple[FeedEntry, ...] = ()  # New or altered.
    reworded: frozenset[FeedEntry] = frozenset()  # Those of them whose title or text is new.
    oldest: datetime | None = None  # How far back this poll saw.
    overlaps: bool = True  # It reached an entry that an earlier poll had, so none can have been missed.


class _Traits(NamedTuple):
    """Digests by which to check, at the next poll, that a guid still names the same entry."""

    name: str
    text: str
    published: str

    @classmethod
    def of(cls, entry: FeedEntry) -> "_Traits":
        record = entry.record
        return cls(_name(entry), _digest(record.text or record.title), str(record.published or ""))

    def resembles(self, other: "_Traits") -> bool:
        return self.text == other.text or self.published == other.published != ""


def refresh_feed(client: Client, url: str, position: dict[str, Any], since: datetime) -> Refresh:
    """Until it has once been read, `url` may also be a site's address. Raises FetchError."""
    is_feed = "validators" in position
    reply = client.get(url, validators=Validators(*position.get("validators", ()))).ensure_ok()
    if is_feed and reply.unchanged:
        validators = [reply.validators.etag, reply.validators.last_modified]
        return Refresh(reply.moved_to or url, {**position, "validators": validators}, reply.fresh_for)
    found = LocatedFeed(reply.moved_to or url, reply, read_feed(reply)) if is_feed else locate_feed(client, url, reply)
    seen: dict[str, str] = position.get("seen", {})
    entries = {name: _at_its_address(entry, seen) for name, entry in _paged(client, found, seen, since).items()}
    guids, position = position.get("guids") or {}, _next_position(position, found)
    if position["guids"] is None:
        entries = {name: replace(one, record=replace(one.record, entry_id="")) for name, one in entries.items()}
    altered = {
        name: entry
        for name, entry in entries.items()
        if seen.get(name) != _version(entry) or (entry.record.entry_id and _digest(entry.record.entry_id) not in guids)
    }
    return Refresh(
        url=found.url,
        position=position,
        fresh_for=min(max(found.reply.fresh_for, found.feed.fresh_for), LONGEST_PAUSE),
        feed=found.feed,
        entries=tuple(altered.values()),
        reworded=frozenset(one for name, one in altered.items() if not _has_words(seen, name, one)),
        oldest=_oldest(entries.values()),
        overlaps=not seen or not entries or _reaches(seen, entries.values()),
    )


def _next_position(position: dict[str, Any], found: LocatedFeed) -> dict[str, Any]:
    """Its "guids" are None for good once the feed has shown that they name nothing."""
    feed, validators = found.feed, [found.reply.validators.etag, found.reply.validators.last_modified]
    # To lose all entries at once is a slip of the server's. Alerts, and feeds that drop entries by age, do run empty.
    if not (feed.entries or feed.is_alert) and len(position.get("seen", ())) > 1:
        return {"guids": {}} | position | {"validators": validators}
    guids = {_digest(entry.record.entry_id): _Traits.of(entry) for entry in feed.entries if entry.record.entry_id}
    earlier = position.get("guids", {})
    is_steady = earlier is not None and _are_steady({guid: _Traits(*one) for guid, one in earlier.items()}, guids)
    seen = {_name(entry): _version(entry) for entry in feed.entries}
    return {"validators": validators, "seen": seen, "guids": guids if is_steady else None}


def _are_steady(earlier: dict[str, _Traits], now: dict[str, _Traits]) -> bool:
    """Some feeds make up new guids at every request, and some hand an old entry's guid on to a new one."""
    by_name = {traits.name: (guid, traits) for guid, traits in earlier.items()}
    for guid, traits in now.items():
        holder = earlier.get(guid, traits)
        former_guid, former = by_name.get(traits.name, (guid, traits))
        is_handed_on = holder.name != traits.name and not holder.resembles(traits)
        if is_handed_on or (former_guid != guid and former.resembles(traits)):
            return False
    return True


def _paged(client: Client, found: LocatedFeed, seen: dict[str, str], since: datetime) -> dict[str, FeedEntry]:
    feed = found.feed
    entries = {_name(entry): entry for entry in feed.entries}
    for number in range(2, MOST_PAGES + 1):
        oldest = _oldest(entries.values())
        if _reaches(seen, entries.values()) or not oldest or oldest <= since or not (feed.older or feed.is_wordpress):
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


def _at_its_address(entry: FeedEntry, seen: dict[str, str]) -> FeedEntry:
    """One that had a page to itself until others joined it there is stored under that address."""
    was_alone = entry.record.url_is_shared and _has_words(seen, _digest(canonical_url(entry.record.url)), entry)
    return replace(entry, record=replace(entry.record, url_is_shared=False)) if was_alone else entry


def _has_words(seen: dict[str, str], name: str, entry: FeedEntry) -> bool:
    return seen.get(name, "").startswith(f"{_words(entry)} ")


def _reaches(seen: dict[str, str], entries: Iterable[FeedEntry]) -> bool:
    return any(_name(entry) in seen for entry in _unpinned(entries))


def _oldest(entries: Iterable[FeedEntry]) -> datetime | None:
    return min(filter(None, map(_moment, _unpinned(entries))), default=None)


def _unpinned(entries: Iterable[FeedEntry]) -> list[FeedEntry]:
    """An old post that is kept on top says nothing of how far back the feed reaches."""
    listed = list(entries)
    if not (listed and (last := _moment(listed[-1]))):
        return listed
    rest = list(dropwhile(lambda entry: (_moment(entry) or last) < last, listed))
    return rest if len(rest) > 1 else listed  # A feed that runs from old to new has none.


def _moment(entry: FeedEntry) -> datetime | None:
    when = entry.record.published
    return when if when is None or isinstance(when, datetime) else datetime.combine(when, time.min, UTC)


def _name(entry: FeedEntry) -> str:
    return _digest(entry.record.vendor_id or canonical_url(entry.record.url))


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=6).hexdigest()


def _version(entry: FeedEntry) -> str:
    return f"{_words(entry)} {entry.comment_count}"


def _words(entry: FeedEntry) -> str:
    return f"{zlib.crc32(f'{entry.record.title} {entry.record.text}'.encode()):x}"
