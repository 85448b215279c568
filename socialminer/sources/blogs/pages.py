"""The article on a web page, and the signs that a page holds none."""

import logging
import re
import warnings
from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime

from socialminer.sources.blogs.documents import HtmlDocument, text_of, words
from socialminer.sources.dates import parse_date
from socialminer.sources.locales import language_code
from socialminer.sources.markup import plain_text, storable, usable_links
from socialminer.sources.records import DateOrigin, Record
from socialminer.sources.urls import canonical_url, is_home_page, split_url

_TYPE = re.compile(r'"@type"\s*:\s*\[?\s*"(\w+)"')
_PUBLISHED = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')
_NOT_FREE = re.compile(r'"isAccessibleForFree"\s*:\s*"?false', re.IGNORECASE)
_OUTSIDE_CHROME = "not(ancestor::nav or ancestor::aside or ancestor::footer)"
_CHANGED = "@itemprop='dateModified' or contains(@class, 'updated') or contains(@class, 'modified')"
_TEASER_LENGTH = 300
# Bounds on the work of comparing a page's parts with its text.
_MOST_ELEMENTS = 1000
_MOST_COMPARED = 50_000

# It warns of every page without text, which here is an ordinary finding.
logging.getLogger("trafilatura").setLevel(logging.CRITICAL)
# Its downloader, which is never used here, misses SOCKS on import.
warnings.filterwarnings("ignore", module="urllib3.contrib.socks")


@dataclass(frozen=True, slots=True)
class WebPage:
    record: Record
    heading: str  # The <title>, which tells error pages and walls apart.
    types: frozenset[str]  # From schema.org.
    classes: frozenset[str]  # Of <body>, where blog engines say what kind of page it is.
    teasers: int  # Headings that link to other pages.
    prose: int  # Letters of the text that are not in links.
    text_links: int
    own_text: str  # What the page says besides its teasers.
    outward_links: int  # Anchors to other sites, outside menus and sidebars.
    paid: bool


def read_page(document: HtmlDocument) -> WebPage:
    import trafilatura

    root = document.root
    data = " ".join(root.xpath("//script[@type='application/ld+json']/text()"))
    types = frozenset(_TYPE.findall(data))
    if document.meta("og:type").startswith("product"):
        types |= {"Product"}
    about = trafilatura.extract_metadata(root, document.url, {"extensive_search": False}, extensive=False)
    text, links = _content(document)
    letters = _squeezed(text[:_MOST_COMPARED])
    title = plain_text(about.title or "")
    record = Record(
        title=title,
        text=text.removeprefix(title + "\n"),
        url=_true_address(document),
        site=plain_text(document.meta("og:site_name")),
        author=plain_text(about.author or document.meta("author")),
        published=_stated_moment(document, data) or parse_date(about.date or ""),
        date_origin=DateOrigin.PAGE,
        links=usable_links([*links, *_links_beside(document, letters)]),
        channel="news" if any(kind.endswith("NewsArticle") for kind in types) else "",
        language=language_code(root.get("lang", "")),
    )
    host, anchors = split_url(document.url)[0], root.xpath(f"//a[@href][{_OUTSIDE_CHROME}]")[:_MOST_ELEMENTS]
    captions = [caption for a in anchors if len(caption := _squeezed(a.text_content())) > 3 and caption in letters]
    teasers = _teasers(document)
    teased = "".join(teasers)
    # An extract may take the teasers below a very short text for the article, and leave that text out.
    below_title = root.xpath(f"(//h1)[1]/following-sibling::p[{_OUTSIDE_CHROME}]")
    lines = dict.fromkeys([*map(text_of, below_title), *text.split("\n")][:_MOST_ELEMENTS])
    return WebPage(
        record=record,
        heading=" ".join(text_of(title) for title in root.xpath("(//title)[1]")),
        types=types,
        classes=frozenset(word for body in root.iter("body") for word in words(body, "class")),
        teasers=len(teasers),
        prose=max(len(letters) - sum(map(len, captions)), 0),
        text_links=len(captions),
        own_text="\n".join(line for line in lines if _squeezed(line) not in teased) if teasers else text,
        outward_links=sum(split_url(document.address(anchor))[0] not in ("", host) for anchor in anchors),
        paid=bool(_NOT_FREE.search(data)),
    )


def _content(document: HtmlDocument) -> tuple[str, list[str]]:
    """The main text, and the links in it."""
    import trafilatura
    from lxml import etree
    from trafilatura.xml import xmltotxt

    found = trafilatura.bare_extraction(document.root, document.url, include_comments=False, include_links=True)
    if found is None or isinstance(found, dict):
        return "", []
    links = [reference.get("target", "") for reference in found.body.iter("ref")]
    etree.strip_tags(found.body, "ref")
    return storable(xmltotxt(found.body, False)).strip(), links


def _links_beside(document: HtmlDocument, letters: str) -> list[str]:
    """Links in the paragraphs next to the text's own. An extract drops a line such as "Via …" for being all link."""
    paragraphs = document.root.xpath(f"//p[{_OUTSIDE_CHROME}]")[:_MOST_ELEMENTS]
    openings = ((paragraph, _squeezed(paragraph.text_content()[:200])) for paragraph in paragraphs)
    holders = {paragraph.getparent() for paragraph, opening in openings if len(opening) > 40 and opening in letters}
    anchors = (anchor for paragraph in paragraphs if paragraph.getparent() in holders for anchor in paragraph.iter("a"))
    return [document.address(anchor) for anchor in anchors if not words(anchor, "rel") & {"tag", "author", "category"}]


def _teasers(document: HtmlDocument) -> list[str]:
    """For each heading that links to another page, the letters of the block that it heads."""
    host, here = split_url(document.url)[0], canonical_url(document.url)
    headings = document.root.xpath(f"(//h1 | //h2 | //h3)[{_OUTSIDE_CHROME}]//a | //a[h2 or h3][{_OUTSIDE_CHROME}]")
    anchors = {canonical_url(document.address(anchor)): anchor for anchor in headings[:_MOST_ELEMENTS]}
    anchors = {target: anchor for target, anchor in anchors.items() if target not in ("", host, here)}
    holders = Counter(ancestor for anchor in anchors.values() for ancestor in anchor.iterancestors())
    teasers = []
    for target, anchor in anchors.items():
        block = [anchor, *(ancestor for ancestor in anchor.iterancestors() if holders[ancestor] == 1)][-1]
        after = block.xpath("string(following-sibling::*[1])") if block.tag in ("h1", "h2", "h3") else ""
        letters = _squeezed(block.text_content() + after)
        # A long passage under a link to another site is the author's own comment on it.
        if target.startswith(host) or len(letters) < _TEASER_LENGTH:
            teasers.append(letters)
    return teasers


def _squeezed(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _stated_moment(document: HtmlDocument, data: str) -> datetime | date | None:
    """Read here because trafilatura keeps only the day, which may be another one in the analyst's zone."""
    stated = [
        document.meta("article:published_time"),
        *_PUBLISHED.findall(data)[:1],
        document.meta("datePublished"),
        *document.root.xpath(
            "(//time[@pubdate or @itemprop='datePublished' or contains(@class, 'publish')])/@datetime"
        ),
    ]
    return next(filter(None, map(parse_date, stated)), None) or _first_moment(document)


def _first_moment(document: HtmlDocument) -> datetime | date | None:
    """The first time in the article, or the next if that is earlier and beside it: "Updated …, published …"."""
    times = document.root.xpath(f"(//article)[1]//time[@datetime][not({_CHANGED})]")
    together = [time for time in times[:2] if time.getparent() is times[0].getparent()]
    return min(filter(None, (parse_date(time.get("datetime")) for time in together)), key=str, default=None)


def _true_address(document: HtmlDocument) -> str:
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
