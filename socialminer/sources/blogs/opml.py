"""OPML: a reader's list of subscriptions, or a blog's blogroll."""

import re
from dataclasses import dataclass, field

from lxml import html
from w3lib.encoding import html_to_unicode

from socialminer.errors import UserError
from socialminer.sources.files.limits import MAX_XML_DEPTH
from socialminer.sources.markup import plain_text
from socialminer.sources.urls import canonical_url, usable_url

MAX_OPML_BYTES = 5_000_000
_FEED_SCHEME = re.compile(r"^feed:(?=https?:)|^feed://", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Outline:
    title: str
    feed: str = field(repr=False)
    home: str


def read_opml(body: bytes) -> list[Outline]:
    """The sites listed in any folder, each once.

    Readers export stray ampersands and HTML entities, so this uses the HTML parser, which also expands no entity
    that a file declares.
    """
    if len(body) > MAX_OPML_BYTES:
        raise UserError(f"An OPML file can be at most {MAX_OPML_BYTES // 1_000_000} MB.")
    _, text = html_to_unicode(None, body)
    if "<opml" not in text.lower():
        raise UserError("That is not an OPML file. Export your subscriptions from your feed reader as OPML.")
    if "<!ENTITY" in text:
        raise UserError("That OPML file declares XML entities, which are not read.")
    parser = html.HTMLParser(target=_Outlines(), huge_tree=True)
    parser.feed(text)
    return parser.close()


def listed_addresses(body: bytes) -> list[str]:
    """What to subscribe to: each feed, or the site where the file names no feed."""
    if addresses := [outline.feed or outline.home for outline in read_opml(body)]:
        return addresses
    raise UserError("That OPML file lists no feeds.")


def feed_address(text: str) -> str:
    """A feed's address as people paste it, or an empty string."""
    return usable_url(_FEED_SCHEME.sub("", text.strip().strip("<>")))


class _Outlines:
    def __init__(self) -> None:
        self.found: dict[str, Outline] = {}
        self.depth = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        if self.depth > MAX_XML_DEPTH:
            raise UserError(f"That OPML file is nested more than {MAX_XML_DEPTH} deep.")
        feed, home = feed_address(attributes.get("xmlurl", "")), usable_url(attributes.get("htmlurl", ""))
        if tag == "outline" and (feed or home):
            title = plain_text(attributes.get("title") or attributes.get("text", ""))
            self.found.setdefault(canonical_url(feed or home), Outline(title, feed, home))

    def end(self, tag: str) -> None:
        self.depth -= 1

    def close(self) -> list[Outline]:
        return list(self.found.values())
