"""Which other blogs a blog recommends."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from lxml.html import HtmlElement

from socialminer.errors import UserError
from socialminer.sources.blogs.documents import MAX_PAGE_BYTES, HtmlDocument, read_document, resolve, text_of, words
from socialminer.sources.blogs.opml import MAX_OPML_BYTES, read_opml
from socialminer.sources.http.client import Client
from socialminer.sources.http.errors import FetchError
from socialminer.sources.outlets import outlet_of

MOST_LISTED = 500
_USUAL_PATHS = ("/.well-known/recommendations.opml", "/blogroll.opml", "/opml.xml")
_FRIENDS = frozenset({"friend", "acquaintance", "contact", "met", "colleague", "co-worker", "muse"})
_WIDGETS = frozenset({"blogroll", "widget_links", "bloglist"})
_HEADING = re.compile(
    r"(?:my |our )?(?:blog ?roll|blog list|links|friends|(?:favou?rite|recommended|other) (?:blogs|sites)"
    r"|blogs (?:i|we) (?:read|follow|like|love)|lieblingsblogs|blogoliste|enlaces|友情链接):?",
    re.IGNORECASE,
)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_PLATFORMS = re.compile(
    r"(?:(?:.+\.)?wordpress\.org|(?:(?:learn|support|en\.blog|forums)\.)?wordpress\.com|blogger\.com|ghost\.org"
    r"|substack\.com|medium\.com|tumblr\.com|gohugo\.io|jekyllrb\.com|github\.com/.*|pinterest\.com|flickr\.com"
    r"|patreon\.com|feeds\.feedburner\.com|creativecommons\.org|validator\.w3\.org|(?:.+\.)?google\.com)"
)


@dataclass(frozen=True, slots=True)
class Blogroll:
    urls: tuple[str, ...] = ()
    signal: str = ""  # How it was found.


def find_blogroll(client: Client, home: str, named_by_feed: str = "") -> Blogroll:
    """The list from the strongest signal that gives one. Raises FetchError if the home page cannot be read."""
    reply = client.get(home, robots=True, max_bytes=MAX_PAGE_BYTES).ensure_ok()
    page = read_document(reply)
    for signal, urls in _signals(client, page, reply.link("blogroll"), named_by_feed):
        if blogs := _other_blogs(urls, home, page.url):
            return Blogroll(blogs, signal)
    return Blogroll()


def _signals(
    client: Client, page: HtmlDocument, header: str, named_by_feed: str
) -> Iterator[tuple[str, Iterable[str]]]:
    declared = [page.address(link) for rel in ("blogroll", "outline", "subscriptions") for link in page.related(rel)]
    for url in list(filter(None, (header, *declared)))[:2]:
        yield "declared", _listed_in(client, url)
    if named_by_feed:
        yield "feed", _listed_in(client, named_by_feed)
    yield "xfn", (page.address(a) for a in page.root.iter("a") if words(a, "rel") & _FRIENDS)
    yield "widget", _anchors(page, _widgets(page))
    yield "page", _blogroll_page(client, page)
    # Last, since guesses cost requests and seldom pay.
    for path in _USUAL_PATHS:
        yield "guess", _listed_in(client, resolve(page.url, path), guessed=True)


def _listed_in(client: Client, url: str, *, guessed: bool = False) -> list[str]:
    try:
        reply = client.get(url, robots=True, follow=not guessed, max_bytes=MAX_OPML_BYTES).ensure_ok()
        return [outline.home or outline.feed for outline in read_opml(reply.body)]
    except UserError:
        return []


def _widgets(page: HtmlDocument) -> Iterator[HtmlElement]:
    for element in page.root.iter("ul", "ol", "div", "section", "aside", "nav", *_HEADINGS):
        if element.tag not in _HEADINGS:
            if (words(element, "class") | words(element, "id")) & _WIDGETS:
                yield element
        elif _HEADING.fullmatch(text_of(element)) and not element.xpath("ancestor::article"):
            for sibling in element.itersiblings("*"):
                if sibling.tag in _HEADINGS:
                    break
                yield sibling


def _blogroll_page(client: Client, page: HtmlDocument) -> Iterator[str]:
    captioned = (page.address(a) for a in page.root.iter("a") if _HEADING.fullmatch(text_of(a)))
    url = next((url for url in captioned if url and _key(url) == _key(page.url)), "")
    if not url:
        return
    try:
        listing = read_document(client.get(url, robots=True, max_bytes=MAX_PAGE_BYTES).ensure_ok())
    except FetchError:
        return
    content = listing.root.xpath("(//article)[1]") or listing.root.xpath("//main") or [listing.root]
    for chrome in listing.root.xpath("//nav | //footer | //*[@id='comments']"):
        chrome.clear()
    yield from _anchors(listing, content)


def _anchors(page: HtmlDocument, elements: Iterable[HtmlElement]) -> Iterator[str]:
    for element in elements:
        for anchor in element.iter("a"):
            if not words(anchor, "rel") & {"me", "sponsored", "ugc"}:
                yield page.address(anchor)


def _other_blogs(urls: Iterable[str], *own_addresses: str) -> tuple[str, ...]:
    """Themes use the same markup for menus, so the blog itself, social profiles and platforms are left out."""
    own = set(map(_key, own_addresses))
    blogs: dict[str, str] = {}
    for url in urls:
        outlet = outlet_of(url)
        if outlet and outlet.channel in ("", "blog") and outlet.key not in own and not _PLATFORMS.fullmatch(outlet.key):
            blogs.setdefault(outlet.key, url)
    return tuple(blogs.values())[:MOST_LISTED]


def _key(url: str) -> str:
    outlet = outlet_of(url)
    return outlet.key if outlet else ""
