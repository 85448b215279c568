"""RSS, Atom and JSON feeds as records. Comment feeds and Google Alerts are feeds like any other."""

import hashlib
import re
import threading
from collections import Counter
from dataclasses import dataclass, field, replace

from w3lib.encoding import http_content_type_encoding

from socialminer.sources.blogs.documents import resolve
from socialminer.sources.blogs.formats.any_xml import read_any_xml
from socialminer.sources.blogs.formats.json_feed import read_json_feed
from socialminer.sources.blogs.formats.stated import StatedFeed, StatedItem
from socialminer.sources.dates import parse_date
from socialminer.sources.http.errors import FetchError, Problem
from socialminer.sources.http.response import Response
from socialminer.sources.markup import plain_text, text_and_links
from socialminer.sources.outlets import outlet_of
from socialminer.sources.records import DateOrigin, Record
from socialminer.sources.urls import canonical_url, is_home_page, split_url, unwrap

_ALERT_ID = "state/com.google/alerts/"
_CUT_SHORT = re.compile(r"(?:…|\.\.\.)[\])]?$|(?:continue reading|read more|appeared first on)[^\n]*$")
_NAME_AND_ADDRESS = re.compile(r"\S+@\S+ \((.+)\)|(.+) \(\S+@\S+\)")
_COMMENT_ADDRESS = re.compile(r"(.+?)(?:(?:/comment-page-[0-9]+/?)?#comment-[0-9]+|[?]showComment=[0-9]+#c[0-9]+)$")
_SUMMARY_LENGTH = 600  # Where a feed does not say which it gives, a longer text is taken for the whole.
# Reading needs the interpreter, and hundreds of threads that take turns at it spend more on the turns than on the work.
_READING = threading.Lock()


@dataclass(frozen=True, slots=True)
class FeedEntry:
    record: Record
    guid: str = ""
    own: bool = True  # Published by the feed's outlet, and not merely listed by an alert or an aggregator.
    full: bool = False  # The text is the whole article.
    comments: str = ""  # The address of its comment feed.
    comment_count: int | None = None
    answers: str = ""  # In a comment feed, the guid of the parent.

    @property
    def page(self) -> str:
        """Its address, unless other entries stand there too."""
        return "" if self.record.url_is_shared else self.record.url


@dataclass(frozen=True, slots=True)
class Feed:
    title: str
    home: str
    entries: tuple[FeedEntry, ...] = ()
    blogroll: str = ""
    older: str = field(default="", repr=False)  # The next page.
    is_alert: bool = False
    is_wordpress: bool = False  # It has older pages without saying so.
    fresh_for: float = 0.0  # Seconds, from the feed's own ttl.
    unreadable: int = 0

    def entry_for(self, *urls: str) -> FeedEntry | None:
        keys = set(map(canonical_url, urls)) - {""}
        return next((e for e in self.entries if {canonical_url(e.page), canonical_url(e.guid)} & keys), None)


def read_feed(reply: Response) -> Feed:
    """Raises FetchError unless the reply is a feed: a page in its place must not pass for a quiet day."""
    with _READING:
        if stated := _stated(reply):
            return _feed(stated, reply.url)
    raise FetchError(Problem.BAD_REPLY, f"{reply.host} sent something that is not a feed.")


def _feed(stated: StatedFeed, url: str) -> Feed:
    base = url.partition("?")[0]  # The query may be a secret, and must not spread to relative addresses.
    is_alert = _ALERT_ID in stated.id
    feed = Feed(
        title=_line(stated.title),
        home="" if is_alert else _home(base, stated.home),
        blogroll=resolve(base, stated.blogroll),
        older=resolve(url, stated.older),
        is_alert=is_alert,
        is_wordpress="wordpress" in stated.generator.lower(),
        fresh_for=60.0 * (_number(stated.ttl) or 0),
    )
    entries = [_entry(item, feed, base, stated.author) for item in stated.items]
    readable = [entry for entry in entries if entry.record.title or entry.record.text]
    return replace(feed, entries=_told_apart(readable, feed.home), unreadable=len(entries) - len(readable))


def comments_in(feed: Feed, opener: str) -> list[Record]:
    """The entries of a comment feed as replies to the article at `opener`."""
    ids = {e: _made_up_id(opener, e.guid or e.record.author + e.record.text) for e in feed.entries if e.record.text}
    parents = {entry.guid: made_up for entry, made_up in ids.items() if entry.guid}
    return [
        replace(
            entry.record,
            title="",
            url=entry.page if canonical_url(entry.page) != canonical_url(opener) else "",
            site="",
            outlet_url=opener,
            url_is_shared=False,
            vendor_id=made_up,
            entry_id="",
            thread=opener,
            parent=parents.get(entry.answers, opener),
        )
        for entry, made_up in ids.items()
    ]


def _stated(reply: Response) -> StatedFeed | None:
    if reply.body[:200].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
        return read_json_feed(reply.body)
    return read_any_xml(reply.body, http_content_type_encoding(reply.headers.get("content-type")) or "")


def _entry(item: StatedItem, feed: Feed, base: str, feed_author: str) -> FeedEntry:
    permalink = item.guid if "://" in item.guid else ""
    url, about = unwrap(resolve(base, item.link or permalink)), resolve(base, item.about)
    own = not feed.is_alert and (not url or _belongs(url, feed.home))
    if not own:
        candidates = (resolve(base, each) for each in (*item.related, permalink))
        if own_address := next((each for each in candidates if _belongs(each, feed.home)), ""):
            url, about, own = own_address, url, True
    text, links = text_and_links(item.content or item.summary, resolve(base, item.base) or url or feed.home)
    record = Record(
        title=_line(item.title),
        text=text,
        url=url,
        site=feed.title if own else "",
        author=_name(item.author or feed_author),
        published=parse_date(item.date),
        date_origin=DateOrigin.FEED if own else DateOrigin.SEEN if feed.is_alert else DateOrigin.SERVICE,
        engagement=_number(item.comment_count),
        links=tuple(dict.fromkeys(filter(None, (about, *links)))),
        matched_by_source=feed.is_alert,
    )
    if "#" in url and (comment := _COMMENT_ADDRESS.match(url)):  # From a feed of all of a site's comments.
        return FeedEntry(
            replace(record, title="", site="", thread=comment[1]), item.guid, own, True, answers=item.answers
        )
    full = own and (bool(item.content) or len(text) > _SUMMARY_LENGTH) and not _CUT_SHORT.search(text[-200:].lower())
    return FeedEntry(record, item.guid, own, full, resolve(base, item.comments), record.engagement, item.answers)


def _told_apart(entries: list[FeedEntry], home: str) -> tuple[FeedEntry, ...]:
    """Each entry once, named by its guid unless others have that too.

    Entries with no address of their own get an id instead, so that they neither merge nor repeat.
    """
    distinct = _without_repeats(entries)
    users = Counter(canonical_url(entry.record.url) for entry in distinct)
    guids = Counter(entry.guid for entry in distinct)
    told = []
    for entry in distinct:
        guid, key = entry.guid if guids[entry.guid] == 1 else "", canonical_url(entry.record.url)
        # An aggregator's guid names its own mention of an article, of which there may be several.
        record = replace(entry.record, entry_id=guid if entry.own else "")
        if not key or (entry.own and (users[key] > 1 or is_home_page(record.url))):
            name = guid or f"{record.published} {record.title or record.text}"
            page = record.url if key and not is_home_page(record.url) else ""
            vendor_id = _made_up_id(home, name)
            record = replace(record, url=page, url_is_shared=bool(page), outlet_url=home, vendor_id=vendor_id)
        told.append(replace(entry, record=record))
    return tuple(told)


def _without_repeats(entries: list[FeedEntry]) -> list[FeedEntry]:
    """Under one title at one address, another entry has another text, and another guid or date."""
    kept = []
    said: set[tuple[object, ...]] = set()
    for entry in entries:
        place = (canonical_url(entry.record.url), entry.record.title or entry.record.text)
        signs = {(place, entry.guid, entry.record.published), (place, entry.record.text)}
        if said.isdisjoint(signs):
            kept.append(entry)
            said |= signs
    return kept


def _made_up_id(place: str, name: str) -> str:
    return "feed:" + hashlib.sha256(f"{canonical_url(place)} {name}".encode(errors="replace")).hexdigest()[:32]


def _home(feed_url: str, stated: str) -> str:
    """The site's address. Never the feed's own, which may be a secret."""
    home = resolve(feed_url, stated)
    is_feed = split_url(home)[:2] == split_url(feed_url)[:2]
    return resolve(feed_url, "/") if not home or is_feed else home


def _belongs(url: str, home: str) -> bool:
    outlet, owner = outlet_of(url), outlet_of(home)
    return bool(outlet and owner and outlet.key == owner.key)


def _line(html: str) -> str:
    return " ".join(plain_text(html).split())


def _name(author: str) -> str:
    named = _NAME_AND_ADDRESS.fullmatch(author[:300]) if "@" in author else None
    return _line(named[1] or named[2] if named else author)


def _number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 10 else None
