"""Checking one result: its page, then its blog's feed for the true date, the full title and the text."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum

from socialminer.sources.blogs import discovery, validation
from socialminer.sources.blogs.documents import MAX_PAGE_BYTES, HtmlDocument, is_html, read_document, resolve
from socialminer.sources.blogs.feeds import Feed, FeedEntry
from socialminer.sources.blogs.pages import WebPage, read_page
from socialminer.sources.blogs.validation import Reason
from socialminer.sources.http.client import Client
from socialminer.sources.http.errors import FetchError, Problem
from socialminer.sources.records import DateOrigin, Record
from socialminer.sources.urls import canonical_url

_WALLS = frozenset({Problem.ROBOTS, Problem.BOT_CHECK, Problem.DENIED, Problem.TOO_LARGE, Problem.REDIRECTS})
_GONE = frozenset({Problem.NOT_FOUND, Problem.GONE})
_FEED_SHARE = 0.7  # A feed's text is cleaner than an extract, and is preferred unless it is much shorter.


class Listing(StrEnum):
    """What the blog's feed says of a result. Only the first proves anything: feeds forget and leave out."""

    CONFIRMED = "confirmed"
    OUTSIDE = "outside the window"
    NOT_LISTED = "not listed"
    NO_FEED = "no feed"


@dataclass(frozen=True, slots=True)
class PageFinding:
    record: Record  # With `rejected` or `headline_only` set where they apply.
    listing: Listing = Listing.NO_FEED
    is_article: bool = False  # By signs of its own, without a service's word.
    comments: str = ""
    comment_count: int | None = None
    blogroll: str = ""


class Checker:
    """Thread-safe. It reads each blog's feed once, so keep one for a batch of results and no longer."""

    def __init__(self, client: Client):
        self._client = client
        self._feeds: dict[str, Feed | None] = {}
        self._locks: dict[str, threading.Lock] = {}

    def check(self, result: Record, *, listed: bool = False) -> PageFinding:
        """Raises FetchError where a later try may succeed. A `listed` result comes from its blog's feed already."""
        if reason := validation.judge_address(result.url):
            return _rejected(result, reason)
        try:
            reply = self._client.get(result.url, robots=True, max_bytes=MAX_PAGE_BYTES).ensure_ok()
        except FetchError as error:
            if error.problem in _WALLS:
                return _walled(_moved(result, error.url))
            if error.problem in _GONE:
                return _rejected(result, Reason.GONE)
            raise
        if canonical_url(reply.url) != canonical_url(result.url.partition("#")[0]):
            if validation.is_wall_address(reply.url):
                return _walled(result)
            if reason := validation.judge_address(reply.url):
                return _rejected(result, Reason.GONE if reason is Reason.HOME else reason)
        if not is_html(reply):
            return _rejected(result, Reason.NOT_AN_ARTICLE)
        return self._read(result, read_document(reply), listed)

    def _read(self, result: Record, document: HtmlDocument, listed: bool) -> PageFinding:
        page = read_page(document)
        feed = None if listed else self._feed_of(document, page)
        if "#" in canonical_url(result.url):  # One post among many on the page: only the feed can single it out.
            entry = feed.entry_for(result.url) if feed else None
            return PageFinding(entry.record, Listing.CONFIRMED, True) if entry else PageFinding(result)
        entry = (feed.entry_for(page.record.url, document.url, result.url) or _titled(feed, page)) if feed else None
        stayed = canonical_url(document.url) == canonical_url(result.url)
        if reason := validation.judge_page(page, in_feed=entry is not None or (listed and stayed)):
            return _rejected(result, reason)
        record = _merged(_moved(result, document.url), page, entry)
        return PageFinding(
            record=record,
            listing=_listing(feed, entry, record),
            is_article=entry is not None or validation.reads_as_article(page),
            comments=(entry.comments if entry else "") or discovery.comment_feed(document),
            comment_count=entry.comment_count if entry else None,
            blogroll=feed.blogroll if feed else "",
        )

    def _feed_of(self, document: HtmlDocument, page: WebPage) -> Feed | None:
        if urls := discovery.advertised_feeds(document):
            return self._once(urls[0], lambda: discovery.first_feed(self._client, urls))
        if page.record.published or validation.is_wall(page):
            return None  # Searching a site for its feed takes many requests, which only a missing date is worth.
        home = resolve(document.url, "/")
        return self._once(home, lambda: self._search_site(home))

    def _search_site(self, home: str) -> discovery.LocatedFeed | None:
        try:
            reply = self._client.get(home, robots=True, max_bytes=MAX_PAGE_BYTES)
            return discovery.locate_feed(self._client, home, reply)
        except FetchError:
            return None

    def _once(self, key: str, find: Callable[[], discovery.LocatedFeed | None]) -> Feed | None:
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._feeds:
                located = find()
                self._feeds[key] = located.feed if located else None
            return self._feeds[key]


def _rejected(result: Record, reason: Reason) -> PageFinding:
    return PageFinding(replace(result, rejected=reason.value))


def _walled(result: Record) -> PageFinding:
    return PageFinding(replace(result, headline_only=len(result.text) < validation.NOTICE_LENGTH))


def _moved(result: Record, url: str) -> Record:
    """The result at the address that it redirects to, unless that may be one page that many articles are sent to."""
    if canonical_url(url) == canonical_url(result.url) or not validation.is_post_address(url):
        return result
    return replace(result, url=url, aliases=(result.url,), outlet_url="")


def _titled(feed: Feed, page: WebPage) -> FeedEntry | None:
    """The one entry with the page's title, for feeds whose links go through a tracker."""
    named = [e for e in feed.entries if not e.own and e.record.title and e.record.title == page.record.title]
    return replace(named[0], record=replace(named[0].record, date_origin=DateOrigin.FEED)) if len(named) == 1 else None


def _merged(result: Record, page: WebPage, entry: FeedEntry | None) -> Record:
    walled = validation.is_wall(page)
    is_notice = walled and not (entry or validation.declares_article(page))
    read = Record() if is_notice else replace(page.record, text="", links=()) if walled else page.record
    listed = entry.record if entry else Record()
    # A service that hosts the article has its exact text, as the feed may.
    given = max(listed, result, key=lambda record: len(record.text))
    body = given if len(given.text) >= _FEED_SHARE * len(read.text) else read
    dated = _best_dated(listed, result, read)
    url = listed.url if entry and entry.own else read.url or result.url
    others = {canonical_url(other): other for other in (*result.aliases, result.url, read.url)}
    partial = (walled or page.paid) and not (entry and entry.full and not page.paid)
    return replace(
        result,
        url=url,
        aliases=tuple(other for key, other in others.items() if key not in ("", canonical_url(url))),
        title=listed.title or read.title or result.title,
        text=body.text,
        links=body.links if body is listed else tuple(dict.fromkeys((*body.links, *read.links))),
        site=listed.site or read.site or result.site,
        outlet_url=result.outlet_url if canonical_url(url) == canonical_url(result.url) else "",
        author=listed.author or result.author or read.author,
        published=dated.published,
        date_origin=dated.date_origin,
        engagement=listed.engagement if result.engagement is None else result.engagement,
        channel=result.channel or read.channel,
        language=result.language or read.language,
        headline_only=partial and len(body.text) < validation.NOTICE_LENGTH,
        matched_by_source=result.matched_by_source and partial,
    )


def _best_dated(listed: Record, result: Record, read: Record) -> Record:
    order = (DateOrigin.FEED, DateOrigin.PAGE, DateOrigin.SERVICE, DateOrigin.FILE, DateOrigin.SEEN)
    dated = [record for record in (listed, read, result) if record.published]
    return min(dated, key=lambda record: order.index(record.date_origin), default=result)


def _listing(feed: Feed | None, entry: FeedEntry | None, record: Record) -> Listing:
    if entry or not feed:
        return Listing.CONFIRMED if entry else Listing.NO_FEED
    days = [str(each.record.published)[:10] for each in feed.entries if each.record.published]
    return Listing.NOT_LISTED if days and record.published and str(record.published) > min(days) else Listing.OUTSIDE
