"""What goes into the analysis of conversations, and what comes out. Loads no NumPy."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from socialminer.errors import UserError

METHODS = ("default", "classic")
MAX_RANK = 100
ALGORITHM_VERSION = 2  # Raising it makes every stored analysis out of date.
NO_THEME = "No theme stands out from the rest: the articles are few, or share one subject."
LONGEST_TEXT = 10_000  # Characters read of each message.


class Measure(NamedTuple):
    title: str  # Of the list.
    role: str  # Of one who is on it.
    basis: str


# What people are ranked by: the first of these that the data allows.
MEASURES = {
    "expertise": Measure("Leading people", "Expert", "their part in the themes and the response of others"),
    "engagement": Measure("Most engaged with", "Engaged with", "replies, citations and engagement"),
    "pickups": Measure("Most picked up", "Picked up", "the number of their articles that others later ran too"),
    "originals": Measure("Most original articles", "Prolific", "the number of their original articles"),
}


@dataclass(frozen=True, slots=True)
class Message:
    """A post or a reply. Messages refer to each other by key, and are handed over in the order they were written."""

    key: int
    person: str = ""  # Who wrote it; empty if unknown or deleted.
    name: str = ""  # What others would call that person.
    title: str = ""
    text: str = ""
    day: date | None = None
    thread: int | None = None  # For a reply, a key that its whole thread shares: the opener's, if we hold it.
    parent: int | None = None
    cites: tuple[int, ...] = ()
    language: str = ""
    engagement: int = 0
    copy_key: int | None = None  # Shared by syndicated copies.
    outside: bool = False  # Not under study, but answered or cited by a message that is.


@dataclass(frozen=True, slots=True)
class Settings:
    method: str = "default"
    rank: int | None = None  # Themes for each tensor, and communities. None leaves it to the method.
    stop_words: tuple[str, ...] = ()


def check_rank(rank: int | None) -> None:
    if rank is not None and not 1 <= rank <= MAX_RANK:
        raise UserError(f"The rank must be from 1 to {MAX_RANK}.")


class Weighted(NamedTuple):
    name: str
    weight: float


@dataclass(frozen=True, slots=True)
class FoundTheme:
    """One factor. Its lists are strongest first, and people are named by `Message.person`."""

    tensor: str  # "posts" or "replies"
    name: str
    weight: float
    terms: list[Weighted]
    authors: list[Weighted]
    recipients: list[Weighted]
    days: list[Weighted]  # The first day of each period.
    voices: float  # How many equally active authors would spread the theme as widely.
    messages: list[int]  # Those that belong to this theme more than to any other.
    threads: list[int]  # The best ones, each by its first message.


@dataclass(frozen=True, slots=True)
class FoundCommunity:
    name: str
    terms: list[Weighted]
    threads: list[int]  # Each by its first message; the most typical and lively come first.
    members: list[Weighted]  # The most active, with their numbers of messages.
    people: int
    messages: int


@dataclass(frozen=True, slots=True)
class Bridge:
    """Two communities, and the people who write in both."""

    first: int
    second: int
    people: int
    connectors: list[Weighted]  # Each with the number of messages in the community where they write less.


@dataclass(frozen=True, slots=True)
class FoundPerson:
    person: str
    name: str
    score: float
    messages: int
    posts: int
    replies: int  # To others.
    replies_received: int
    citations_received: int
    responders: int  # Distinct other people who replied or cited.
    engagement: int
    originals: int  # Messages that are no copy of an earlier one.
    pickups: int  # Those of them that others later ran. One wire story counts once.
    on_theme: int  # Messages that belong to a theme.
    hub: float
    authority: float
    divergence: float | None  # Of their replies from what those answer; lower is more on topic.
    community: int | None
    themes: list[tuple[int, float]]  # A theme's position in the findings, and their share of what is written in it.
    partners: list[tuple[str, int, int]]  # A person, messages sent to them, and messages received from them.
    written: list[int]  # Their messages, best first.
    received: list[int]  # The messages that answer or cite theirs.


@dataclass(frozen=True, slots=True)
class ConversationFindings:
    messages: int
    grain: str  # "day", "week" or "month"
    caveat: str  # Why themes cannot be trusted here. If set, people are not ranked by expertise.
    ranked_by: str  # One of the MEASURES.
    themes: list[FoundTheme]
    communities: list[FoundCommunity]
    bridges: list[Bridge]
    people: list[FoundPerson]  # Best first.
