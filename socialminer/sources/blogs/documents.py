"""A fetched HTML page as a tree, with the addresses that it declares."""

from dataclasses import dataclass
from urllib.parse import urljoin

from lxml import etree, html
from w3lib.encoding import html_to_unicode

from socialminer.sources.http.response import Response
from socialminer.sources.markup import storable
from socialminer.sources.urls import usable_url

MAX_PAGE_BYTES = 5_000_000


@dataclass(frozen=True, slots=True)
class HtmlDocument:
    url: str
    base: str
    root: html.HtmlElement

    def address(self, element: html.HtmlElement) -> str:
        return resolve(self.base, element.get("href", ""))

    def related(self, relation: str) -> list[html.HtmlElement]:
        """The <link> elements with this relation."""
        return [link for link in self.root.iter("link") if relation in words(link, "rel")]

    def meta(self, name: str) -> str:
        found = self.root.xpath("//meta[@property=$name or @name=$name or @itemprop=$name]/@content", name=name)
        return found[0].strip() if found else ""


def is_html(reply: Response) -> bool:
    return reply.content_type in ("", "text/html", "application/xhtml+xml")


def read_document(reply: Response) -> HtmlDocument:
    _, text = html_to_unicode(reply.headers.get("content-type"), reply.body)
    try:
        root = html.document_fromstring(storable(text).encode(), html.HTMLParser(encoding="utf-8"))
    except etree.ParserError:
        root = html.Element("html")
    base = resolve(reply.url, "".join(root.xpath("(//base/@href)[1]")))
    return HtmlDocument(reply.url, base or reply.url, root)


def resolve(base: str, reference: str) -> str:
    """The http(s) address that `reference` means on the page at `base`, or an empty string."""
    reference = reference.strip()
    if not reference.startswith(("http://", "https://")):
        try:
            reference = urljoin(base, reference) if reference else ""
        except ValueError:
            return ""
    return usable_url(storable(reference)) if "://" in reference else ""


def words(element: html.HtmlElement, attribute: str) -> set[str]:
    return set(element.get(attribute, "").lower().split())


def text_of(element: html.HtmlElement) -> str:
    return " ".join(element.text_content().split())
