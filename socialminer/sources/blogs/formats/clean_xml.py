"""Well-formed RSS 2.0 and Atom 1.0 in UTF-8, as most feeds are, read many times faster than feedparser reads them.

Tests hold the two readers to the same result.
"""

from collections.abc import Iterable
from typing import Any
from urllib.parse import urljoin

from lxml import etree

from socialminer.sources.blogs.formats.stated import Item, Stated

_ATOM = "{http://www.w3.org/2005/Atom}"
_CONTENT = "{http://purl.org/rss/1.0/modules/content/}encoded"
_DC = "{http://purl.org/dc/elements/1.1/}"
_THREAD = "{http://purl.org/syndication/thread/1.0}"
_COMMENTS = "{http://wellformedweb.org/CommentAPI/}commentRss"
_COMMENT_COUNT = "{http://purl.org/rss/1.0/modules/slash/}comments"
_ORIGINAL_LINK = "{http://rssnamespace.org/feedburner/ext/1.0}origLink"
_BLOGROLL = "{http://source.scripting.com/}blogroll"


class _Unusual(Exception):
    """Something that feedparser knows more ways to read."""


def read_clean_xml(body: bytes) -> Stated | None:
    """None for whatever is better left to feedparser."""
    try:
        root = etree.fromstring(body, etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True))
        about = root.getroottree().docinfo
        head = root.find("channel") if root.tag == "rss" else root if root.tag == f"{_ATOM}feed" else None
        if head is None or about.doctype or about.encoding.lower() != "utf-8":
            return None
        return _feed(_Fields(head))
    except (etree.XMLSyntaxError, ValueError, _Unusual):
        return None


class _Fields:
    def __init__(self, element: Any):
        self.element = element
        self.children = {child.tag: child for child in reversed(element)}  # Of two authors, the first.

    def text(self, *tags: str) -> str:
        """Of the first of these elements that has any."""
        for tag in tags:
            if (child := self.children.get(tag)) is not None:
                if len(child) or child.get("mode"):  # XHTML, HTML that was not escaped, or Base64.
                    raise _Unusual
                if child.text and not child.text.isspace():
                    return child.text.strip()
        return ""

    def links(self, relation: str) -> Iterable[Any]:
        if f"{_ATOM}link" not in self.children:
            return ()
        return (link for link in self.element.iterchildren(f"{_ATOM}link") if link.get("rel", "alternate") == relation)

    def link(self) -> str:
        if stated := self.text("link"):
            return urljoin(self.element.base, stated) if self.element.base else stated
        return next((_address(link) for link in self.links("alternate") if "html" in link.get("type", "html")), "")

    def author(self) -> str:
        named = self.children.get(f"{_ATOM}author")
        return _Fields(named).text(f"{_ATOM}name") if named is not None else self.text(f"{_DC}creator", "author")


def _feed(head: _Fields) -> Stated:
    items = tuple(_item(_Fields(element)) for element in head.element.iterchildren("item", f"{_ATOM}entry"))
    if not items:  # They may stand in an odd place.
        raise _Unusual
    return Stated(
        items=items,
        id=head.text(f"{_ATOM}id"),
        title=head.text("title", f"{_ATOM}title"),
        home=head.link(),
        author=head.author() if head.element.tag != "channel" else "",
        generator=head.text("generator", f"{_ATOM}generator"),
        blogroll=head.text(_BLOGROLL),
        older=next(map(_address, head.links("next")), ""),
        ttl=head.text("ttl"),
    )


def _item(entry: _Fields) -> Item:
    replies = next((link for link in entry.links("replies") if "html" not in link.get("type", "")), None)
    body = next((entry.children[tag] for tag in (f"{_ATOM}content", f"{_ATOM}summary") if tag in entry.children), None)
    reply_to = entry.children.get(f"{_THREAD}in-reply-to")
    item = Item(
        guid=entry.text("guid", f"{_ATOM}id"),
        link=entry.text(_ORIGINAL_LINK) or entry.link(),
        related=tuple(map(_address, entry.links("related"))),
        title=entry.text("title", f"{_ATOM}title", f"{_DC}title"),
        content=entry.text(_CONTENT, f"{_ATOM}content"),
        summary=entry.text("description", f"{_ATOM}summary"),
        base=(entry.element if body is None else body).base or "",
        author=entry.author(),
        date=entry.text("pubDate", f"{_ATOM}published", f"{_DC}date", f"{_ATOM}updated"),
        comments=entry.text(_COMMENTS) or ("" if replies is None else _address(replies)),
        comment_count=entry.text(_COMMENT_COUNT, f"{_THREAD}total")
        or ("" if replies is None else replies.get(f"{_THREAD}count", "")),
        answers="" if reply_to is None else reply_to.get("ref", ""),
    )
    if not (item.date and (item.content or item.summary)):  # An extension may hold them.
        raise _Unusual
    return item


def _address(link: Any) -> str:
    return urljoin(link.base, link.get("href", "")) if link.base else link.get("href", "")
