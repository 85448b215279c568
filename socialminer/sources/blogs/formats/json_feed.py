"""JSON Feed 1 and 1.1, which feedparser does not read."""

from typing import Any

from socialminer.sources.blogs.formats.stated import StatedFeed, StatedItem
from socialminer.sources.json_values import dig, json_of, text


def read_json_feed(body: bytes) -> StatedFeed | None:
    data = json_of(body)
    if "jsonfeed.org" not in text(data, "version") or not isinstance(data.get("items"), list):
        return None
    return StatedFeed(
        items=tuple(map(_item, data["items"])),
        title=text(data, "title"),
        home=text(data, "home_page_url"),
        author=_author(data),
        older=text(data, "next_url"),
    )


def _item(item: Any) -> StatedItem:
    return StatedItem(
        guid=text(item, "id"),
        link=text(item, "url"),
        about=text(item, "external_url"),
        title=text(item, "title"),
        content=text(item, "content_html") or text(item, "content_text"),
        summary=text(item, "summary"),
        author=_author(item),
        date=text(item, "date_published") or text(item, "date_modified"),
    )


def _author(holder: Any) -> str:
    authors = dig(holder, "authors")
    return text(authors[0], "name") if isinstance(authors, list) and authors else text(holder, "author", "name")
