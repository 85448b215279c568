"""The meaning of one cell."""

import json
import re
from unicodedata import normalize

from socialminer.sources.files.csv_writing import unquoted_formula
from socialminer.sources.markup import bare_urls, plain_text, storable, usable_links

# What R, pandas, databases and spreadsheets write into an empty cell.
BLANKS = frozenset({"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "\\N", "-", "–", "—"})
GONE = frozenset({"[deleted]", "[removed]"})

_GROUPED = re.compile(
    r"[-+]?[0-9]{1,3}(?:([.,'’\s])[0-9]{3}(?:\1[0-9]{3})*|(?:,[0-9]{2})+,[0-9]{3})(?=$|[.,][0-9]{1,2}$)"
)
_DECIMAL = re.compile(r"([-+]?[0-9]{1,12}(?:[.,][0-9]+)?(?:e\+?0?[0-9])?)\s?([km]?)", re.IGNORECASE)
_MAX_COUNT = 2**31 - 1
_ROUNDED = re.compile(r"(?:^|:)[0-9](?:[.,][0-9]+)?E\+[0-9]+$", re.IGNORECASE)
_WHOLE_FLOAT = re.compile(r"[0-9]+\.0")
_NEXT_LINK = re.compile(r"[;,|'\"](?=https?://)")
_CHANNEL_WORDS = {
    word: channel
    for channel, words in {
        "x": "x twitter tweet",
        "news": "news newspaper magazine print press newswire agency",
        "blog": "blog blogs tumblr substack",
        "forum": "forum forums messageboard",
        "review": "review reviews",
        **{name: name for name in "facebook instagram threads youtube tiktok linkedin reddit".split()},  # noqa: SIM905
        **{name: name for name in ("bluesky", "mastodon", "telegram", "pinterest", "podcast")},
    }.items()
    for word in words.split()
}


def value_of(cell: str) -> str:
    cell = cell.strip()
    return "" if cell in BLANKS else cell


def line(cell: str) -> str:
    """A title or a name: plain, and on one line."""
    text = plain_text(unquoted_formula(cell))
    return "" if text in GONE else text if text.isprintable() and "  " not in text else " ".join(text.split())


def identifier(cell: str) -> str:
    """An id, unless a spreadsheet has rounded it to 2.1197E+18, which many different posts would share."""
    if cell.isalnum():
        return cell
    cell = storable(cell).strip("\"'")
    if _WHOLE_FLOAT.fullmatch(cell):  # pandas writes a column of numbers with gaps this way.
        return cell[:-2]
    return "" if _ROUNDED.search(cell) else cell


def given_id(cell: str) -> str:
    return "" if not cell or cell in BLANKS else identifier(cell)


def count(cell: str) -> int | None:
    """A whole number. Counts have no fractions, so both 1,234 and 1.234 are over a thousand."""
    cell = normalize("NFKC", cell)
    if grouped := _GROUPED.match(cell):
        cell = re.sub(r"[^-0-9]", "", grouped[0])
    if not (match := _DECIMAL.fullmatch(cell)):
        return None
    number = float(match[1].replace(",", ".")) * {"": 1, "k": 1e3, "m": 1e6}[match[2].lower()]
    return max(-_MAX_COUNT, min(round(number), _MAX_COUNT))


def engagement(cell: str) -> int | None:
    """A count below zero is none: tools write -1 where a network hides it."""
    number = count(cell)
    return None if number is None or number < 0 else number


def links(cell: str) -> tuple[str, ...]:
    """Addresses separated by spaces or punctuation, or a JSON list of the X API's link objects."""
    if cell.startswith("[{"):
        try:
            urls = [link.get("expanded_url") or link.get("url") for link in json.loads(cell)]
            return usable_links(url for url in urls if isinstance(url, str))
        except (ValueError, AttributeError, RecursionError):
            return usable_links(bare_urls(cell))
    return usable_links(
        word.strip("[\"';,|").removesuffix("']").removesuffix('"]') for word in _NEXT_LINK.sub(" ", cell).split()
    )


def channel(cell: str) -> str:
    """The last known word decides, since vendors go from general to particular: ONLINENEWS_NEWSPAPER."""
    words = re.findall("[a-z]+", cell.lower().replace("onlinenews", "news"))
    return next((_CHANNEL_WORDS[word] for word in reversed(words) if word in _CHANNEL_WORDS), "")
