"""Mending titles and recognising copies of one. Runs for every row at ingest, so it loads no NumPy."""

import re
from functools import lru_cache

_LONGEST_TITLE = 600  # Anything longer is no headline, and is left as it is.
_MIN_COPY_WORDS = 5
_MAX_LABEL_WORDS = 7  # The longest prefix or suffix that can be an outlet's name.

_SPACED = re.compile(r" [,.;:?!%)](?![\w.])|\( | - | & ")
# No typist spaces these marks, so one of them shows that a tokenizer went over the whole title.
_TOKENIZED = re.compile(r"\w [,.] |\( \w.* \)")
# French puts a space before ? ! : ; and % on purpose.
_FRENCH = re.compile(
    r"[àâçéèêîôùûœ«]|\b(?:[cdjlnsCDJLNS]|[Qq]u)['’]\w|\b(?:[Ll]es?|la|des?|du|[Uu]ne|un|et|est|en|aux?|pour|sur|qu[ei]|dans)\b"
)
_REPAIRS = [
    (re.compile(r"(?<=\d) , (?=\d{3}\b)"), ","),
    (re.compile(r"(?<=\d)(?<!(?:19|20)\d\d) \. (?=\d)"), "."),
    (re.compile(r"(?<=\b[A-Z]) \. (?=[A-Z]\b(?! [a-z]))"), "."),
    (re.compile(r" \. (?=(?:com|org|net|io)\b)"), "."),
    (re.compile(r"(?<=\() | (?=[,.)](?![\w.]))"), ""),
]
_SPACE_BEFORE_MARK = re.compile(r" (?=[;:?!%](?:[\s.,]|$))")
_BROKEN_COMPOUND = re.compile(
    r"(?:(?<=\b(?i:co|ex|re))|(?<=\b(?i:non|pre|mid))|(?<=\b(?i:anti|self))|(?<=\b(?i:multi))|(?<=\b[eET])) - (?=\w)"
    r"|(?<=\w) - (?=(?i:term|driven|powered|based|related|backed|led|owned|generated|fueled|focused|cap|gen)\b(?!-))"
)
_BROKEN_INITIALS = re.compile(r"(?<=\b[A-Z]) & (?=[A-Z]\b)")
_LOWER_CASE_COMPOUND = re.compile(r"(?<=[a-z\d]) - (?=[a-z])")

_DESK_NOTES = (
    r"(?:update\s*\d*|wrapup\s*\d*|breaking(?: news)?|exclusive|corrected|refile|rpt|watch|video|just in)\s*:",
    r"(?-i:(?:UPDATE|WRAPUP) \d+|CORRECTED|REFILE|RPT|EXCLUSIVE)\s*-",
    r"[(\[](?:\d\w\w ld|lead|update[d\s\d]*|video|watch)[)\]]",
    r"(?:re|fwd?|rt @\w+|(?:show|ask|tell) hn)\s*:",
    r"\.?@[\w.@]+:?\s",  # Whom a post answers.
    r"(?:组图|图文|视频|快讯)\s*[:：-]",
)
_DESK_NOTE = re.compile(rf"(?:(?:{'|'.join(_DESK_NOTES)})\s*)+", re.IGNORECASE)
_FORMAT_NOTE = re.compile(r" ?[(\[](?:pdf|video|photos?|audio|updated?|图|组图)[)\]]$", re.IGNORECASE)
_SEPARATOR = re.compile(r"(\s+(?:[-–—»·•]|--|::)\s+|\s*[|｜]\s*)")
_PUBLISHER = re.compile(
    r"(?:\b(?:News|Times|Post|Journal|Tribune|Herald|Gazette|Daily|Radio|Magazine|Online|Reuters|Bloomberg|Forbes"
    r"|Insider|Chronicle|Observer|Telegraph|Guardian|Blog|FM)|\w\.(?:com|org|net|co\.uk))$"
)
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_UNSPACED_SCRIPT = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")


def tidy_title(title: str) -> str:
    """Close the gaps that GDELT puts round punctuation: "Dow tops 50 , 000 ( again )". Leave other titles alone."""
    if len(title) > _LONGEST_TITLE or not _SPACED.search(title):
        return title
    tokenized = _TOKENIZED.search(title)
    if tokenized:
        for pattern, replacement in _REPAIRS:
            title = pattern.sub(replacement, title)
    title = _BROKEN_INITIALS.sub("&", title)
    if " - " in title:
        title = _BROKEN_COMPOUND.sub("-", title)
        if tokenized:
            title = _LOWER_CASE_COMPOUND.sub("-", title)
    closed = _SPACE_BEFORE_MARK.sub("", title)
    return title if closed == title or _FRENCH.search(title) else closed


def bare_title(title: str, outlet_name: str = "") -> str:
    """The title without what a publisher adds to it: "UPDATE 2-" before, or "| The Motley Fool" after."""
    if len(title) > _LONGEST_TITLE:
        return title
    if note := _DESK_NOTE.match(title):
        title = title[note.end() :] or title
    if title.endswith(("]", ")")):
        title = _FORMAT_NOTE.sub("", title) or title
    if "|" not in title and " - " not in title and title.isascii() and "--" not in title and "::" not in title:
        return title
    parts = _SEPARATOR.split(title)  # Text and separators in turn.
    outlet = _squash(outlet_name)
    for last in range(2, len(parts), 2):
        head = "".join(parts[: last - 1])
        if _is_suffix(head, parts[last - 1], "".join(parts[last:]), outlet):
            parts = parts[: last - 1]
            break
    if len(parts) > 2 and len(parts[0]) < len(parts[2]) + len(parts[-1]) and _names_outlet(parts[0], outlet):
        parts = parts[2:]
    return "".join(parts).strip() or title


def copy_key(title: str, outlet_name: str = "") -> str:
    """A key that syndicated copies share; empty for a title so short that strangers could write it alike."""
    bare = bare_title(title, outlet_name)
    words = _NOT_ALPHANUMERIC.sub(" ", bare.casefold().replace("'s ", " ").replace("’s ", " ")).split()
    length = len(words) if bare.isascii() else len(words) + len(_UNSPACED_SCRIPT.findall(bare)) // 2
    return "".join(words) if length >= _MIN_COPY_WORDS else ""


def _is_suffix(head: str, separator: str, tail: str, outlet: str) -> bool:
    if separator.strip() in ("|", "｜"):
        return len(head) > len(tail) or _names_outlet(tail, outlet)
    if _names_outlet(tail, outlet):
        return True
    return len(head) > len(tail) and tail.count(" ") < 4 and _PUBLISHER.search(tail) is not None


def _names_outlet(text: str, outlet: str) -> bool:
    label = _squash(text).removeprefix("the")
    if len(label) < 3 or not outlet or text.count(" ") >= _MAX_LABEL_WORDS:
        return False
    outlet = outlet.removeprefix("www").removeprefix("the")
    if label == outlet or outlet in (label + "com", label + "org", label + "net", label + "couk"):
        return True
    return (len(label) >= 8 and label in outlet) or (len(outlet) >= 8 and label.endswith(outlet.removesuffix("com")))


@lru_cache(maxsize=8192)
def _squash(text: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", text.casefold())
