"""A WordPress export (WXR) as a table in the plain columns: published posts and their approved comments."""

import io
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from socialminer.errors import UserError
from socialminer.sources.files.containers.grid import GridRow
from socialminer.sources.files.limits import MAX_XML_DEPTH
from socialminer.sources.markup import storable
from socialminer.sources.records import Skipped

_HEADER = ("id", "thread", "parent", "title", "text", "url", "author", "published", "site", "channel")
_CONTENT = "{http://purl.org/rss/1.0/modules/content/}encoded"


def wordpress_rows(text: str, name: str) -> Iterator[GridRow]:
    yield 0, list(_HEADER)
    try:
        for number, (fields, reason) in enumerate(_entries(_elements(text, name)), 1):
            # What is not public is not kept, not even among the skipped rows.
            yield (
                Skipped(number, reason, fields["id"]) if reason else (number, [fields.get(key, "") for key in _HEADER])
            )
    except (ParseError, DefusedXmlException) as error:
        raise UserError(f"{name} is a damaged WordPress export ({error}).") from None


def _elements(text: str, name: str) -> Iterator[Element]:
    """Each one once it has ended."""
    depth = 0
    for event, element in iterparse(io.StringIO(storable(text).lstrip()), events=("start", "end")):
        depth += 1 if event == "start" else -1
        if depth > MAX_XML_DEPTH:
            raise UserError(f"{name} nests its XML more than {MAX_XML_DEPTH} deep, which no WordPress export does.")
        if event == "end":
            yield element


def _entries(elements: Iterator[Element]) -> Iterator[tuple[dict[str, str], str]]:
    """Each post and comment, with the reason to skip it, if any."""
    blog = {"channel": "blog"}
    authors: dict[str, str] = {}
    for element in elements:
        if element.tag == "title":
            blog.setdefault("site", element.text or "")
        elif element.tag.endswith("}author"):
            authors[_value(element, "author_login")] = _value(element, "author_display_name")
        elif element.tag == "item":
            post, hidden = blog | _post(element, authors), _why_no_post(element)
            yield post, hidden
            for comment in element.iterfind("{*}comment"):
                yield blog | _comment(comment, post), "Its post is skipped." if hidden else _why_no_comment(comment)
            element.clear()


def _post(item: Element, authors: dict[str, str]) -> dict[str, str]:
    login = _value(item, "creator")
    return {
        "id": f"post-{_value(item, 'post_id')}",
        "title": item.findtext("title", ""),
        "text": item.findtext(_CONTENT, ""),
        "url": item.findtext("link", "").strip(),
        "author": authors.get(login) or login,
        "published": _date(item, "post_date"),
    }


def _comment(comment: Element, post: dict[str, str]) -> dict[str, str]:
    number, parent = _value(comment, "comment_id"), _value(comment, "comment_parent")
    return {
        "id": f"{post['id']}-comment-{number}",
        "thread": post["id"],
        "parent": post["id"] if parent in ("", "0") else f"{post['id']}-comment-{parent}",
        "text": _value(comment, "comment_content"),
        "url": post["url"] and f"{post['url']}#comment-{number}",
        "author": _value(comment, "comment_author"),
        "published": _date(comment, "comment_date"),
    }


def _why_no_post(item: Element) -> str:
    if _value(item, "post_type") not in ("", "post"):
        return "A page, attachment or menu entry, not a post."
    public = _value(item, "status") in ("", "publish") and not _value(item, "post_password")
    return "" if public else "The post is not public."


def _why_no_comment(comment: Element) -> str:
    if _value(comment, "comment_type") in ("pingback", "trackback"):
        return "A pingback, not a comment."
    return "" if _value(comment, "comment_approved") in ("", "1") else "The comment is spam or not approved."


def _date(element: Element, name: str) -> str:
    universal = _value(element, f"{name}_gmt")
    return f"{universal}Z" if universal.strip("0-: ") else _value(element, name)


def _value(element: Element, name: str) -> str:
    return element.findtext(f"{{*}}{name}", "").strip()
