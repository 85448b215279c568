"""What the analyst decides about a report, and the sections to choose from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from socialminer.errors import UserError
from socialminer.reports.style import Style

LONGEST_TITLE = 100
MOST_FINDINGS, LONGEST_FINDING = 3, 240

# In their default order: a section's label, and its function in `reports.sections`.
SECTIONS = {
    "summary": ("Summary", "summary.summary"),
    "volume": ("Volume", "volume.volume"),
    "peaks": ("Peaks", "volume.peaks"),
    "stories": ("Stories", "stories.stories"),
    "voice": ("Share of voice", "shares.share_of_voice"),
    "sentiment": ("Sentiment", "opinion.sentiment"),
    "praise": ("Praise and complaint", "opinion.praise_and_complaint"),
    "channels": ("Channels", "shares.channels"),
    "categories": ("Categories", "shares.categories"),
    "quotes": ("Starred quotes", "quotes.quotes"),
    "outlets": ("Outlets", "shares.outlets"),
    "themes": ("Themes", "people.themes"),
    "experts": ("Experts", "people.experts"),
    "method": ("Method", "method.method"),
}
STUDIED = ("themes", "experts")  # These wait for the study of conversations.


@dataclass(frozen=True)
class Design:
    title: str = ""  # By default, the domain's name.
    sections: tuple[str, ...] = tuple(SECTIONS)
    findings: Mapping[str, list[str]] = field(default_factory=dict)  # By panel key.
    style: Style = field(default_factory=Style)

    @property
    def needs_study(self) -> bool:
        return not set(STUDIED).isdisjoint(self.sections)

    def shows(self, section: str) -> bool:
        return section in self.sections

    def without(self, sections: Iterable[str]) -> "Design":
        return replace(self, sections=tuple(key for key in self.sections if key not in set(sections)))


def checked_title(text: str) -> str:
    title = " ".join(text.split())
    if len(title) > LONGEST_TITLE or not title.isprintable():
        raise UserError(f"A title can have up to {LONGEST_TITLE} printable characters.")
    return title


def checked_sections(keys: Iterable[str]) -> tuple[str, ...]:
    chosen = tuple(dict.fromkeys(key.strip().lower() for key in keys if key.strip()))
    if unknown := [key for key in chosen if key not in SECTIONS]:
        raise UserError(f"There is no section “{unknown[0][:30]}”; there are {', '.join(SECTIONS)}.")
    if not chosen:
        raise UserError("Choose at least one section.")
    return chosen
