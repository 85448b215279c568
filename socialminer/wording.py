"""Numbers, days and lists in words, the same on pages, in reports and in mail."""

from collections.abc import Sequence
from datetime import date


def number(value: float | None) -> str:
    return f"{round(value):,}" if isinstance(value, int | float) else "–"


def counted(value: int, noun: str) -> str:
    """`counted(3, "story,stories")` is "3 stories"; with one form given, the plural adds an s."""
    singular, _, plural = noun.partition(",")
    return f"{number(value)} {singular if value == 1 else plural or singular + 's'}"


def percent(share: float | None) -> str:
    if not isinstance(share, int | float):
        return "–"
    return "<1%" if 0 < share <= 0.005 else f"{share:.0%}"


def day(value: date | None) -> str:
    return f"{value.day} {value:%b} {value.year}" if value else "undated"


def until(start: date | None, end: date | None) -> str:
    """A period, without repeating the month or year: "3 – 6 Mar 2014"."""
    if not start or not end:
        return f"From {day(start)}" if start else f"Until {day(end)}" if end else "All time"
    if start == end:
        return day(end)
    kept = 3 if start.year != end.year else 2 if start.month != end.month else 1
    return f"{' '.join(day(start).split()[:kept])} – {day(end)}"


def listed(names: Sequence[str], conjunction: str = "and") -> str:
    """As in "a, b and c"."""
    return f"{', '.join(names[:-1])} {conjunction} {names[-1]}" if len(names) > 1 else "".join(names)


def web_address(url: str) -> str:
    """An outside address that is safe as a link, or nothing."""
    return url if url.lower().startswith(("http://", "https://")) else ""
