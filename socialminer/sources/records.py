"""What every reader and service hands to the corpus."""

from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum

KINDS_OF_SITE = ("blog", "news", "forum", "review")  # The channels that are no named network.


class DateOrigin(StrEnum):
    FEED = "feed"  # The outlet's own feed or API, which outranks every other sighting.
    FILE = "file"
    SERVICE = "service"
    PAGE = "page"
    SEEN = "seen"  # When a service first saw the page, which may be long after it was published.


@dataclass(frozen=True, slots=True)
class Record:
    """One sighting of an article. Every text is plain: no markup, entities or NUL characters."""

    title: str = ""
    text: str = ""
    url: str = ""
    url_is_shared: bool = False  # `url` is the page that it stands on among others, such as a review's product.
    aliases: tuple[str, ...] = ()  # Its other addresses, such as the one before a redirect.
    site: str = ""  # The outlet's name or host, as the source gives it.
    outlet_url: str = ""  # The outlet's home or account page, where `url` does not reveal it.
    author: str = ""
    author_in: str = ""  # For a byline such as "John" with no outlet: the file within which it names one person.
    published: datetime | date | None = None  # An aware moment, or a calendar day that holds in every zone.
    date_origin: DateOrigin = DateOrigin.FILE
    engagement: int | None = None  # None is unknown, not zero.
    links: tuple[str, ...] = ()
    local_id: str = ""  # Counts only within its file.
    vendor_id: str = ""  # Unique everywhere, with its issuer in front: "hn:8863".
    entry_id: str = ""  # A feed's own name for the entry, which outlasts a new title or address.
    repeat: int = 0  # How many rows before it in its file said the same.
    thread: str = ""  # The opener, as a URL, a vendor id or a local id.
    parent: str = ""  # Likewise, the article that this one answers.
    channel: str = ""  # "news", "blog", "forum", "review", or a network's name in lower case.
    language: str = ""  # ISO 639-1.
    country: str = ""
    brand: str = ""  # The company or product that the row is about, as its file names it.
    sentiment: str = ""  # A vendor's label: "positive", "neutral" or "negative".
    rating: float | None = None  # The writer's own stars, from 1 to 5.
    headline_only: bool = False  # The page was behind a paywall, a consent page, a bot check or robots.txt.
    from_page: bool = False  # Read from the page that its source listed, so it adds to that entry and corrects nothing.
    matched_by_source: bool = False  # The service matched the query on text that it does not return.
    rejected: str = ""  # Why validation dropped it, in words for the analyst.


@dataclass(frozen=True, slots=True)
class Skipped:
    """A row that is no article."""

    row: int
    reason: str
    content: str = ""


@dataclass(frozen=True, slots=True)
class Citation:
    """A row of a link list. Both ends name an article or an outlet, by URL or by the id it was imported with."""

    source: str
    target: str


@dataclass(frozen=True, slots=True)
class ListedOutlet:
    """A row of a file that lists outlets: it has addresses, and no column for a title, a text or a thread."""

    url: str
    name: str = ""
    local_id: str = ""


@dataclass(frozen=True, slots=True)
class Remark:
    """A sentence about how a file was read, for its account. It counts as no row."""

    text: str


Row = Record | Skipped | Citation | ListedOutlet | Remark
