"""From a site's address to its feed."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from socialminer.sources.blogs.documents import HtmlDocument, read_document, resolve
from socialminer.sources.blogs.feeds import Feed, read_feed
from socialminer.sources.http.client import Client
from socialminer.sources.http.errors import FetchError, Problem
from socialminer.sources.http.response import Response
from socialminer.sources.urls import canonical_url

_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/feed+json", "application/json")
_USUAL_PATHS = (
    *("feed/", "feed.xml", "rss.xml", "atom.xml", "index.xml"),
    *("rss/", "feed.atom", "index.rss", "rss/feed.xml", "feed.json"),
)
_MOST_ADVERTISED = 4


@dataclass(frozen=True, slots=True)
class LocatedFeed:
    url: str = field(repr=False)  # The address to ask from now on.
    reply: Response
    feed: Feed


def locate_feed(client: Client, url: str, reply: Response) -> LocatedFeed:
    """The feed that `reply`, fetched from `url`, is or leads to."""
    try:
        return LocatedFeed(reply.moved_to or url, reply, read_feed(reply))
    except FetchError:
        page = read_document(reply)
    found = first_feed(client, advertised_feeds(page)) or guess_feed(client, page.url)
    if not found:
        raise FetchError(Problem.BAD_REPLY, f"{reply.host} sent a page that is not a feed and names none.")
    return found


def advertised_feeds(page: HtmlDocument) -> list[str]:
    return [url for url, of_comments in _alternates(page) if not of_comments][:_MOST_ADVERTISED]


def comment_feed(page: HtmlDocument) -> str:
    """The feed of this page's comments, as opposed to those of the whole site."""
    here = canonical_url(page.url)
    feeds = (url for url, of_comments in _alternates(page) if of_comments)
    return next((url for url in feeds if canonical_url(url).startswith(here) or "/comments/default" in url), "")


def first_feed(client: Client, urls: Iterable[str], *, guessed: bool = False) -> LocatedFeed | None:
    for url in urls:
        try:
            reply = client.get(url, robots=guessed, follow=not guessed).ensure_ok()
            return LocatedFeed(reply.moved_to or url, reply, read_feed(reply))
        except FetchError as error:
            if guessed and error.problem not in (Problem.NOT_FOUND, Problem.BAD_REPLY, Problem.ROBOTS):
                break  # The site is down or does not want us, so more guesses would only be rude.
    return None


def guess_feed(client: Client, page_url: str) -> LocatedFeed | None:
    """Try the usual addresses. Redirects are not followed, as many sites send every unknown path home."""
    address = page_url.partition("?")[0]
    folder = address if "." in address.rpartition("/")[2] else address.rstrip("/") + "/"
    urls = [resolve(base, path) for base in (folder, resolve(page_url, "/")) for path in _USUAL_PATHS]
    return first_feed(client, dict.fromkeys(urls), guessed=True)


def _alternates(page: HtmlDocument) -> list[tuple[str, bool]]:
    """Each feed that the page names, and whether it holds comments."""
    found: list[tuple[str, bool]] = []
    for link in page.related("alternate"):
        url = page.address(link)
        if url and link.get("type", "").lower().strip() in _FEED_TYPES and "/wp-json/" not in url:
            by_title = link.get("title", "").lower().endswith(("comments feed", "comments", "kommentar-feed"))
            below_page = url.rstrip("/") == page.url.rstrip("/") + "/feed" and len(found) > 1
            found.append((url, by_title or below_page or "/comments/" in url or "feed=comments" in url))
    return found
