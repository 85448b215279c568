"""From text that may be HTML to plain text and the links in it."""

import re
from collections.abc import Iterable, Mapping
from html import unescape
from html.entities import html5
from urllib.parse import urljoin

from socialminer.sources.urls import unwrap, usable_url

_BLOCKS = frozenset(
    "address article aside blockquote br dd div dl dt figcaption figure footer h1 h2 h3 h4 h5 h6 header hr li main "  # noqa: SIM905
    "ol p pre section table tr ul".split()
)
_HIDDEN = frozenset({"script", "style", "template", "title", "svg", "noscript", "iframe"})
_INLINE = "a|b|i|u|s|em|strong|span|code|font|small|sub|sup|mark|cite|del|ins|td|th|html|body"
_TAG = "|".join([*sorted(_BLOCKS | _HIDDEN), _INLINE])
# An opening tag alone proves nothing: "Vec<T>", "Option<A>" and "why <div> soup is bad" are plain text.
_MARKUP = re.compile(rf"(?i:</(?:{_TAG})>|<[bh]r ?/?>|<(?:{_TAG}|img|br)\s+[\w-]{{1,40}}=)|<p>|<li>")
# Only with the semicolon, or the address "?a=1&copy=2" would gain a copyright sign.
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|(\w{2,32}));")
_UNSTORABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufeff\ufffe\uffff]")
_BARE_URL = re.compile(r"https?://[^\s<>\"“”«»，。、）]+", re.IGNORECASE)
_SPACE = re.compile(r"\s+")


def plain_text(html: str) -> str:
    """`html` without tags and entities, one paragraph a line. Plain text only loses its outer white space."""
    return _read(html)[0]


def text_and_links(html: str, base_url: str = "") -> tuple[str, tuple[str, ...]]:
    """The plain text, and the http(s) addresses of its anchors and bare URLs, each once."""
    text, anchors, unlinked = _read(html)
    if not anchors and "://" not in unlinked:
        return text, ()
    return text, usable_links([*(_absolute(href, base_url) for href in anchors), *bare_urls(unlinked)])


def bare_urls(text: str) -> list[str]:
    """The addresses written out in `text`, less the sentence's punctuation and those cut short by an ellipsis."""
    return [_trim(url) for url in _BARE_URL.findall(text) if not url.endswith(("…", "..."))]


def usable_links(urls: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (usable_url(unwrap(url)) for url in urls))))


def storable(text: str) -> str:
    """`text` without the control characters and lone surrogates that databases and XML refuse."""
    return text if text.isprintable() else _UNSTORABLE.sub(lambda found: " " if found[0].isspace() else "", text)


def _read(html: str) -> tuple[str, list[str], str]:
    """The text, the anchors' targets, and the text outside anchors (whose captions are often shortened addresses)."""
    text = storable(html)
    if "<" in text and _MARKUP.search(text):
        from lxml import etree

        parser = etree.HTMLParser(target=_Collector(), huge_tree=True)
        parser.feed(text)
        return parser.close()
    if "&" in text:
        text = storable(_ENTITY.sub(_character, text))
    text = text.strip()
    return text, [], text


def _character(entity: re.Match[str]) -> str:
    return html5.get(f"{entity[1]};", entity[0]) if entity[1] else unescape(entity[0])


def _absolute(href: str, base_url: str) -> str:
    href = href.strip()
    if not href or href.startswith("#"):
        return ""
    try:
        url = urljoin(base_url or "https:", href)
    except ValueError:
        return ""
    return url if "://" in url else ""


def _trim(url: str) -> str:
    url = url.partition("](")[0]  # Markdown whose caption is the address itself.
    unopened = {")": url.count(")") - url.count("("), "]": url.count("]") - url.count("[")}
    end = len(url)
    while (last := url[end - 1]) in ".,;:!?'’*" or unopened.get(last, 0) > 0:
        if last in unopened:
            unopened[last] -= 1
        end -= 1
    return url[:end]


class _Collector:
    """A parser target. It builds no tree, so depth costs nothing."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.unlinked: list[str] = []
        self.anchors: list[str] = []
        self.hidden = self.linked = self.preformatted = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._cross(tag, 1)
        if tag == "a" and not self.hidden:
            self.anchors.append(attributes.get("href", ""))

    def end(self, tag: str) -> None:
        self._cross(tag, -1)

    def _cross(self, tag: str, step: int) -> None:
        self.hidden += step * (tag in _HIDDEN)
        self.linked += step * (tag == "a")
        self.preformatted += step * (tag == "pre")
        if tag in _BLOCKS or tag in ("td", "th"):
            self.pieces.append("\n" if tag in _BLOCKS else " ")
        self.unlinked.append(" ")

    def data(self, text: str) -> None:
        if not self.hidden:
            self.pieces.append(text if self.preformatted else _SPACE.sub(" ", text))
            if not self.linked:
                self.unlinked.append(text)

    def close(self) -> tuple[str, list[str], str]:
        lines = (" ".join(line.split()) for line in storable("".join(self.pieces)).split("\n"))
        return "\n".join(filter(None, lines)), self.anchors, "".join(self.unlinked)
