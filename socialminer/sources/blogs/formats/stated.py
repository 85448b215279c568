"""A feed as it is written, with relative addresses, markup and unread dates."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class StatedItem:
    guid: str = ""
    link: str = ""
    related: tuple[str, ...] = ()  # Where a link blog keeps its own address.
    about: str = ""  # The page that it discusses.
    title: str = ""
    content: str = ""
    summary: str = ""
    base: str = ""  # Of the addresses in its text.
    author: str = ""
    date: str = ""
    comments: str = ""
    comment_count: str = ""
    answers: str = ""


@dataclass(frozen=True, slots=True)
class StatedFeed:
    items: tuple[StatedItem, ...]
    id: str = ""
    title: str = ""
    home: str = ""
    author: str = ""  # Of the items that name none.
    generator: str = ""
    blogroll: str = ""
    older: str = ""
    ttl: str = ""
