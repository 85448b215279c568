"""The article on a web page, and the signs that a page holds none."""

import logging
import re
from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime

from socialminer.sources.blogs.documents import Document, text_of, words
from socialminer.sources.dates import parse_date
from socialminer.sources.locales import language_code
from socialminer.sources.markup import plain_text, storable, usable_links
from socialminer.sources.records import DateOrigin, Record
from socialminer.sources.urls import canonical_url, is_home_page, split_url

_TYPE = re.compile(r'"@type"\s*:\s*\[?\s*"(\w+)"')
_PUBLISHED = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')
_NOT_FREE = re.compile(r'"isAccessibleForFree"\s*:\s*"?false', re.IGNORECASE)
_OUTSIDE_CHROME = "not(ancestor::nav or ancestor::aside or ancestor::footer)"

# It warns of every page without text, which here is an ordinary finding.
logging.getLogger("trafilatura").setLevel(logging.CRITICAL)


@dataclass(frozen=True, slots=True)
class Page:
    record: Record
    heading: str  # The <title>, which tells error pages and walls apart.
    types: frozenset[str]  # From schema.org.
    classes: frozenset[str]  # Of <body>, where blog engines say what kind of page it is.
    teasers: int  # Headings that link to other pages of the site.
    prose: int  # Characters of the text that are not in links.
    unteased: int  # Characters of the text that belong to no teaser.
    outward_links: int  # Anchors to other sites, outside menus and sidebars.
    paid: bool


def read_page(document: Document) -> Page:
    import trafilatura

    root = document.root
    data = " ".join(root.xpath("//script[@type='application/ld+json']/text()"))
    types = frozenset(_TYPE.findall(data))
    about = trafilatura.extract_metadata(root, document.url, {"extensive_search": False}, extensive=False)
    text, links, linked = _content(document)
    title = plain_text(about.title or "")
    record = Record(
        title=title,
        text=text.removeprefix(title + "\n"),
        url=_true_address(document),
        site=plain_text(document.meta("og:site_name")),
        author=plain_text(about.author or document.meta("author")),
        published=_stated_moment(document, data) or parse_date(about.date or ""),
        date_origin=DateOrigin.PAGE,
        links=links,
        channel="news" if any(kind.endswith("NewsArticle") for kind in types) else "",
        language=language_code(root.get("lang", "")),
    )
    host = split_url(document.url)[0]
    anchors = [split_url(document.address(a))[0] for a in root.xpath(f"//a[@href][{_OUTSIDE_CHROME}]")]
    teasers = _teasers(document)
    teased = "".join(teasers)
    return Page(
        record=record,
        heading=" ".join(text_of(title) for title in root.xpath("(//title)[1]")),
        types=types,
        classes=frozenset(word for body in root.iter("body") for word in words(body, "class")),
        teasers=len(teasers),
        prose=len(text) - linked,
        unteased=sum(len(line) for line in text.split("\n")[:200] if _squeezed(line) not in teased),
        outward_links=sum(1 for target in anchors if target not in ("", host)),
        paid=bool(_NOT_FREE.search(data)),
    )


def _content(document: Document) -> tuple[str, tuple[str, ...], int]:
    """The main text, the links in it, and the length of their captions."""
    import trafilatura
    from lxml import etree
    from trafilatura.xml import xmltotxt

    found = trafilatura.bare_extraction(document.root, document.url, include_comments=False, include_links=True)
    if found is None or isinstance(found, dict):
        return "", (), 0
    references = list(found.body.iter("ref"))
    links = usable_links(reference.get("target", "") for reference in references)
    linked = sum(len("".join(reference.itertext())) for reference in references)
    etree.strip_tags(found.body, "ref")
    return storable(xmltotxt(found.body, False)).strip(), links, linked


def _teasers(document: Document) -> list[str]:
    """For each heading that links to another page of the site, the text of the block that it heads."""
    host, here = split_url(document.url)[0], canonical_url(document.url)
    headings = document.root.xpath(f"(//h1 | //h2 | //h3)[{_OUTSIDE_CHROME}]//a | //a[h2 or h3][{_OUTSIDE_CHROME}]")
    targets = {canonical_url(document.address(anchor)): anchor for anchor in headings[:200]}
    anchors = [a for key, a in targets.items() if key.startswith((host + "/", host + "?")) and key != here]
    holders = Counter(ancestor for anchor in anchors for ancestor in anchor.iterancestors())
    blocks = [[anchor, *(e for e in anchor.iterancestors() if holders[e] == 1)][-1] for anchor in anchors]
    following = (block.getnext() if block.tag in ("h1", "h2", "h3") else None for block in blocks)
    return [
        _squeezed(block.text_content() + ("" if after is None else "".join(after.itertext())))
        for block, after in zip(blocks, following, strict=True)
    ]


def _squeezed(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _stated_moment(document: Document, data: str) -> datetime | date | None:
    """Read here because trafilatura keeps only the day, which may be another one in the analyst's zone."""
    stated = [
        document.meta("article:published_time"),
        *_PUBLISHED.findall(data)[:1],
        document.meta("datePublished"),
        *document.root.xpath(
            "(//time[@pubdate or @itemprop='datePublished' or contains(@class, 'publish')])/@datetime"
        ),
        *document.root.xpath("(//article)[1]//time[not(contains(@class, 'updated'))]/@datetime")[:1],
    ]
    return next(filter(None, map(parse_date, stated)), None)


def _true_address(document: Document) -> str:
    """The canonical address, unless it names a home page or another site, as broken themes and copies do."""
    for link in document.related("canonical"):
        url = document.address(link)
        same_site = split_url(url)[0].removeprefix("m.") == split_url(document.url)[0].removeprefix("m.")
        if same_site and not is_home_page(url) and not _is_section_of(url, document.url):
            return url
    return document.url


def _is_section_of(section: str, url: str) -> bool:
    """Whether a canonical address is only the page's folder or script, which all its neighbours would share."""
    (_, folder, kept_query, _), (_, path, query, _) = split_url(section), split_url(url)
    if folder == path:
        return bool(query) and not kept_query and not re.search(r"[-_0-9][^/]*$", path)
    rest = path.removeprefix(folder + "/")
    return bool(path) and not rest.startswith("/") and not re.fullmatch(r"amp|print|[2-9]|comment-page-[0-9]+", rest)
