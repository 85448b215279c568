"""RSS, Atom and JSON feeds as records. Comment feeds and Google Alerts are feeds like any other."""

import hashlib
import io
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from socialminer.sources.blogs.documents import resolve
from socialminer.sources.dates import parse_date
from socialminer.sources.http.errors import FetchError, Problem
from socialminer.sources.http.response import Response
from socialminer.sources.markup import plain_text, text_and_links
from socialminer.sources.outlets import outlet_of
from socialminer.sources.records import DateOrigin, Record
from socialminer.sources.urls import canonical_url, is_home_page, split_url, unwrap

_ALERT_ID = "state/com.google/alerts/"
# Old feeds declare a few character entities. A long one, repeated, would fill the memory.
_LONG_ENTITY = re.compile(rb"<!ENTITY[^>]{200}")
_CUT_SHORT = re.compile(r"(?:…|\.\.\.)[\])]?$|(?:continue reading|read more|appeared first on)[^\n]*$", re.IGNORECASE)
_NAME_AND_ADDRESS = re.compile(r"\S+@\S+ \((.+)\)|(.+) \(\S+@\S+\)")
_COMMENT_ADDRESS = re.compile(r"(.+?)(?:(?:/comment-page-[0-9]+/?)?#comment-[0-9]+|[?]showComment=[0-9]+#c[0-9]+)$")
_SUMMARY_LENGTH = 600  # Where a feed does not say which it gives, a longer text is taken for the whole.


@dataclass(frozen=True, slots=True)
class Entry:
    record: Record
    guid: str = ""
    own: bool = True  # Published by the feed's outlet, and not merely listed by an alert or an aggregator.
    full: bool = False  # The text is the whole article.
    comments: str = ""  # The address of its comment feed.
    comment_count: int | None = None
    answers: str = ""  # In a comment feed, the guid of the parent.


@dataclass(frozen=True, slots=True)
class Feed:
    title: str
    home: str
    entries: tuple[Entry, ...] = ()
    blogroll: str = ""
    older: str = field(default="", repr=False)  # The next page.
    is_alert: bool = False
    is_wordpress: bool = False  # It has older pages without saying so.
    fresh_for: float = 0.0  # Seconds, from the feed's own ttl.
    unreadable: int = 0

    def entry_for(self, *urls: str) -> Entry | None:
        keys = set(map(canonical_url, urls)) - {""}
        return next((e for e in self.entries if {canonical_url(e.record.url), canonical_url(e.guid)} & keys), None)


@dataclass(frozen=True, slots=True)
class _Item:
    """An entry as either format states it, before any of it is believed."""

    guid: str
    link: str
    permalinks: tuple[str, ...]  # Where a link blog keeps its own address.
    title: str
    html: str
    is_content: bool
    author: str
    date: str
    base: str = ""
    about: str = ""
    comments: str = ""
    comment_count: str = ""
    answers: str = ""


def read_feed(reply: Response) -> Feed:
    """Raises FetchError unless the reply is a feed: a page in its place must not pass for a quiet day."""
    if reply.body[:200].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
        feed = _json_feed(reply)
    else:
        feed = None if _LONG_ENTITY.search(reply.body.replace(b"\0", b"")) else _xml_feed(reply)
    if feed is None:
        raise FetchError(Problem.BAD_REPLY, f"{reply.host} sent something that is not a feed.")
    return feed


def comments_in(feed: Feed, opener: str) -> list[Record]:
    """The entries of a comment feed as replies to the article at `opener`."""
    ids = {e: _made_up_id(opener, e.guid or e.record.author + e.record.text) for e in feed.entries if e.record.text}
    parents = {entry.guid: made_up for entry, made_up in ids.items() if entry.guid}
    return [
        replace(
            entry.record,
            title="",
            url=entry.record.url if canonical_url(entry.record.url) != canonical_url(opener) else "",
            site="",
            outlet_url=opener,
            vendor_id=made_up,
            thread=opener,
            parent=parents.get(entry.answers, opener),
        )
        for entry, made_up in ids.items()
    ]


def _xml_feed(reply: Response) -> Feed | None:
    import feedparser

    charset = reply.headers.get("content-type", "").partition(";")[2]
    try:
        # No base address is given, or feedparser would turn opaque guids into addresses.
        parsed = feedparser.parse(
            io.BytesIO(reply.body),
            response_headers={"content-type": f"application/xml;{charset}"},
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    except (ValueError, OverflowError, LookupError, AssertionError, RecursionError):
        return None
    if not parsed.get("version") or (parsed.bozo and not parsed.entries and not parsed.feed.get("title")):
        return None
    head = parsed.feed
    is_alert = _ALERT_ID in head.get("id", "")
    minutes = _number(head.get("ttl", "")) or 0
    feed = Feed(
        title=_line(head.get("title", "")),
        home="" if is_alert else _home(reply.url, head.get("link", "")),
        blogroll=resolve(reply.url, str(head.get("source_blogroll", ""))),
        older=resolve(
            reply.url, next((e.get("href", "") for e in head.get("links", ()) if e.get("rel") == "next"), "")
        ),
        is_alert=is_alert,
        is_wordpress="wordpress" in head.get("generator", "").lower(),
        fresh_for=60.0 * minutes,
    )
    # An Atom entry inherits the feed's author; in RSS that is only the editor.
    author = _xml_author(head) if parsed.version.startswith("atom") else ""
    return _with_entries(feed, reply.url, parsed.entries, lambda entry: _xml_item(entry, author))


def _xml_item(entry: Any, feed_author: str) -> _Item:
    links = entry.get("links", ())
    contents = [content for content in entry.get("content", ()) if content.get("value")]
    body = max(contents, key=lambda content: len(content["value"]), default=entry.get("summary_detail") or {})
    replies = next((e for e in links if e.get("rel") == "replies" and _is_feed_link(e)), {})
    guid, link = entry.get("id", ""), entry.get("feedburner_origlink") or entry.get("link", "")
    reply_to = entry.get("thr_in-reply-to") or {}
    return _Item(
        guid=guid,
        link="" if entry.get("guidislink") and link == guid and "://" not in link else link,
        permalinks=(*(e.get("href", "") for e in links if e.get("rel") == "related"), guid if "://" in guid else ""),
        title=entry.get("title", ""),
        html=body.get("value", ""),
        is_content=bool(contents),
        author=_xml_author(entry) or feed_author,
        date=entry.get("published") or dict.get(entry, "updated", ""),
        base=body.get("base", ""),
        comments=entry.get("wfw_commentrss") or replies.get("href", ""),
        comment_count=entry.get("slash_comments") or entry.get("thr_total") or replies.get("thr:count", ""),
        answers=reply_to.get("ref", "") if isinstance(reply_to, dict) else "",
    )


def _xml_author(holder: Any) -> str:
    author = holder.get("author", "")[:300]
    named = _NAME_AND_ADDRESS.fullmatch(author)
    return named[1] or named[2] if named else author


def _is_feed_link(link: Any) -> bool:
    # feedparser reports a link that states no type as HTML.
    return "html" not in link.get("type", "") or link.get("href", "").endswith((".atom", ".rss", ".xml"))


def _json_feed(reply: Response) -> Feed | None:
    try:
        data = json.loads(reply.body, strict=False)
    except (ValueError, RecursionError):
        return None
    if "jsonfeed.org" not in _text(data, "version") or not isinstance(data.get("items"), list):
        return None
    home, older = _home(reply.url, _text(data, "home_page_url")), resolve(reply.url, _text(data, "next_url"))
    feed = Feed(_line(_text(data, "title")), home, older=older)
    return _with_entries(feed, reply.url, data["items"], lambda item: _json_item(item, _json_author(data)))


def _json_item(item: Any, feed_author: str) -> _Item:
    content = _text(item, "content_html") or _text(item, "content_text")
    return _Item(
        guid=_text(item, "id"),
        link=_text(item, "url") or (_text(item, "id") if "://" in _text(item, "id") else ""),
        permalinks=(),
        title=_text(item, "title"),
        html=content or _text(item, "summary"),
        is_content=bool(content),
        author=_json_author(item) or feed_author,
        date=_text(item, "date_published") or _text(item, "date_modified"),
        about=_text(item, "external_url"),
    )


def _json_author(holder: Any) -> str:
    authors = holder.get("authors") if isinstance(holder, dict) else None
    if isinstance(authors, list) and authors:
        return _text(authors[0], "name")
    return _text(holder.get("author"), "name") if isinstance(holder, dict) else ""


def _text(holder: Any, key: str) -> str:
    value = holder.get(key) if isinstance(holder, dict) else None
    return str(value) if type(value) in (str, int) else ""


def _with_entries(feed: Feed, url: str, raw: Iterable[Any], read: Callable[[Any], _Item]) -> Feed:
    entries = [_entry(read(each), feed, url) for each in raw]
    readable = [entry for entry in entries if entry.record.title or entry.record.text]
    return replace(feed, entries=_told_apart(readable, feed.home), unreadable=len(entries) - len(readable))


def _entry(item: _Item, feed: Feed, feed_url: str) -> Entry:
    # Relative addresses are joined without the feed's query, which may be a secret.
    feed_url = feed_url.partition("?")[0]
    url, about = unwrap(resolve(feed_url, item.link)), resolve(feed_url, item.about)
    if url and not _belongs(url, feed.home):
        permalinks = (resolve(feed_url, permalink) for permalink in item.permalinks)
        if permalink := next((each for each in permalinks if _belongs(each, feed.home)), ""):
            url, about = permalink, url
    own = not feed.is_alert and (not url or _belongs(url, feed.home))
    text, links = text_and_links(item.html, resolve(feed_url, item.base) or url or feed.home)
    record = Record(
        title=_line(item.title),
        text=text,
        url=url,
        site=feed.title if own else "",
        author=_line(item.author),
        published=parse_date(item.date),
        date_origin=DateOrigin.FEED if own else DateOrigin.SEEN if feed.is_alert else DateOrigin.SERVICE,
        engagement=_number(item.comment_count),
        links=tuple(dict.fromkeys(filter(None, (about, *links)))),
        matched_by_source=feed.is_alert,
    )
    if comment := _COMMENT_ADDRESS.match(url):  # From a feed of all of a site's comments.
        return Entry(replace(record, title="", site="", thread=comment[1]), item.guid, own, True, answers=item.answers)
    full = own and (item.is_content or len(text) > _SUMMARY_LENGTH) and not _CUT_SHORT.search(text[-200:])
    return Entry(record, item.guid, own, full, resolve(feed_url, item.comments), record.engagement, item.answers)


def _told_apart(entries: list[Entry], home: str) -> tuple[Entry, ...]:
    """Entries with no address of their own get an id instead, so that they neither merge nor repeat."""
    distinct = {(canonical_url(e.record.url), e.record.title or e.record.text): e for e in reversed(entries)}
    users = Counter(key for key, _ in distinct)
    guids = Counter(entry.guid for entry in distinct.values())
    told = []
    for (key, content), entry in reversed(distinct.items()):
        record = entry.record
        if not key or (entry.own and (users[key] > 1 or is_home_page(record.url))):
            name = entry.guid if entry.guid and guids[entry.guid] == 1 else f"{record.published} {content}"
            record = replace(record, url="", outlet_url=home, vendor_id=_made_up_id(home, name))
            entry = replace(entry, record=record)
        told.append(entry)
    return tuple(told)


def _made_up_id(place: str, name: str) -> str:
    return "feed:" + hashlib.sha256(f"{canonical_url(place)} {name}".encode(errors="replace")).hexdigest()[:32]


def _home(feed_url: str, stated: str) -> str:
    """The site's address. Never the feed's own, which may be a secret."""
    home = resolve(feed_url.partition("?")[0], stated)
    is_feed = split_url(home)[:2] == split_url(feed_url)[:2]
    return resolve(feed_url, "/") if not home or is_feed else home


def _belongs(url: str, home: str) -> bool:
    outlet, owner = outlet_of(url), outlet_of(home)
    return bool(outlet and owner and outlet.key == owner.key)


def _line(html: str) -> str:
    return " ".join(plain_text(html).split())


def _number(text: Any) -> int | None:
    return int(text) if isinstance(text, str) and text.isdecimal() and len(text) < 10 else None
