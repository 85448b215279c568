"""Every dialect of RSS and Atom, in any encoding and however broken, through feedparser."""

import io
import re
from typing import Any

from socialminer.sources.blogs.formats.stated import StatedFeed, StatedItem

# Old feeds declare a few character entities. A long one, repeated, would fill the memory.
_LONG_ENTITY = re.compile(rb"<!ENTITY[^>]{200}")
_SECTION_OR_BARE_AMPERSAND = re.compile(rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?\w{1,32};)", re.DOTALL)


def read_any_xml(body: bytes, charset: str) -> StatedFeed | None:
    import feedparser
    from feedparser.encodings import convert_to_utf8

    if _LONG_ENTITY.search(body.replace(b"\0", b"")):
        return None
    try:
        body = convert_to_utf8({"content-type": f"application/xml; charset={charset}"}, _without_cut_letters(body), {})
        # feedparser would take the "&Q" of "B&Q" for an entity, and the "&copy" of an address for a sign.
        body = _SECTION_OR_BARE_AMPERSAND.sub(lambda found: found[1] or b"&amp;", body)
        # Bare bytes would be opened as a file name, and with a base address opaque guids would become addresses.
        parsed = feedparser.parse(
            io.BytesIO(body),
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    except (ValueError, OverflowError, LookupError, AssertionError, RecursionError):
        return None
    head = parsed.feed
    if not parsed.get("version") or (parsed.bozo and not parsed.entries and not head.get("title")):
        return None
    return StatedFeed(
        items=tuple(map(_item, parsed.entries)),
        id=head.get("id", ""),
        title=head.get("title", ""),
        home=head.get("link", ""),
        author=_author(head) if parsed.version.startswith("atom") else "",  # In RSS it is only the editor.
        generator=head.get("generator", ""),
        blogroll=str(head.get("source_blogroll", "")),
        older=next((link.get("href", "") for link in _links(head, "next")), ""),
        ttl=str(head.get("ttl", "")),
    )


def _without_cut_letters(body: bytes) -> bytes:
    """Blogs cut summaries within a letter, and for one such byte feedparser would misread all of a UTF-8 feed."""
    text = body.decode(errors="replace")
    cut, beyond_ascii = text.count("\ufffd"), len(text) - len(text.encode("ascii", "ignore"))
    return text.encode() if 2 * cut <= beyond_ascii else body  # In any other encoding, most letters seem cut.


def _item(entry: Any) -> StatedItem:
    content: Any = max(entry.get("content", ()), key=lambda content: len(content.get("value", "")), default={})
    replies: Any = next(filter(_is_feed, _links(entry, "replies")), {})
    link, reply_to = entry.get("feedburner_origlink") or entry.get("link", ""), entry.get("thr_in-reply-to")
    return StatedItem(
        guid=entry.get("id", ""),
        link="" if entry.get("guidislink") and link == entry.get("id") else link,
        related=tuple(link.get("href", "") for link in _links(entry, "related")),
        title=entry.get("title", ""),
        content=content.get("value", ""),
        summary=entry.get("summary") or "",  # It is None where the element was broken off.
        base=(content or entry.get("summary_detail") or {}).get("base", ""),
        author=_author(entry),
        date=entry.get("published") or dict.get(entry, "updated", ""),
        comments=entry.get("wfw_commentrss") or replies.get("href", ""),
        comment_count=str(entry.get("slash_comments") or entry.get("thr_total") or replies.get("thr:count", "")),
        answers=reply_to.get("ref", "") if isinstance(reply_to, dict) else "",
    )


def _author(holder: Any) -> str:
    """Of several, feedparser's `author` is the last. In its list, a name beside a mail address may be garbled."""
    named = [author for author in holder.get("authors", ()) if author.get("name")]
    return min(named, key=lambda author: "email" in author)["name"] if len(named) > 1 else holder.get("author", "")


def _links(holder: Any, relation: str) -> list[Any]:
    return [link for link in holder.get("links", ()) if link.get("rel") == relation]


def _is_feed(link: Any) -> bool:
    # feedparser reports a link that states no type as HTML.
    return "html" not in link.get("type", "") or link.get("href", "").endswith((".atom", ".rss", ".xml"))
