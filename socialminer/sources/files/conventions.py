"""How a table writes its values, which only whole columns can tell."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time
from itertools import islice

from socialminer.sources.dates import DateOrder, as_written, possible_orders
from socialminer.sources.files import limits, scales
from socialminer.sources.files.options import ReadOptions
from socialminer.sources.files.table import FileTable

_FEWEST_MIDNIGHTS = 3  # With a zone, fewer may be real moments.
_FEWEST_UNDER_A_PLACEHOLDER = 5
_PLACEHOLDER_WORDS = 3
_BARE_DAY = re.compile(r"[0-9]+[-./][0-9]+[-./][0-9]+")
_SHORT_DAY = re.compile(r"([1-3][0-9])[-./] ?[0-9]{1,2}[-./] ?([0-9]{1,2})(?![0-9])")
_SPACED_MARK = re.compile(r"\w [,.] ")
_TYPED_MARK = re.compile(r"\w[,.] ")


@dataclass(frozen=True, slots=True)
class Conventions:
    order: DateOrder | None
    zone: str  # Of times that state none.
    assumes_zone: bool  # Neither the times, the header nor the vendor tell it.
    days_only: bool  # Every time is midnight.
    scale: scales.Scale | None  # Of the ratings, if it can be told.
    signed_sentiment: bool
    placeholders: frozenset[str]  # Titles that are no row's own.
    spaced_titles: bool  # A program has put spaces round their punctuation, as GDELT does.


def conventions_of(table: FileTable, order: DateOrder | None, options: ReadOptions) -> Conventions:
    layout = table.layout
    days_only = _is_all_midnight(_times(table, order))
    is_unzoned = any(moment.tzinfo is None for moment in islice(_times(table, order), limits.JUDGED_ROWS))
    return Conventions(
        order,
        zone=options.zone or layout.zone or options.local_zone or "UTC",
        assumes_zone=is_unzoned and not days_only and bool(options.zone or not layout.zone),
        days_only=days_only,
        scale=scales.scale_of("".join(layout.captions_of("rating")), table.values("rating"), layout.names),
        signed_sentiment=scales.is_signed(set(table.values("sentiment"))),
        placeholders=_placeholders(table) if "title" in layout.guess.sources else frozenset(),
        spaced_titles="title" in layout.guess.sources and _are_spaced(table),
    )


def date_order(table: FileTable, options: ReadOptions) -> DateOrder | None:
    """One order for the whole table: the one its rows prove, else the analyst's, else its format's habit."""
    if not options.date_order:
        _check_year_is_last(table)
    proofs: dict[DateOrder, str] = {}
    doubt: tuple[str, int] | None = None
    for number, text in table.column("published"):
        orders = possible_orders(text)
        if len(orders) == 1:
            proofs.setdefault(orders[0], f"“{text}” in row {number}")
        elif orders and not doubt:
            doubt = text, number
    # Proof comes first because one order is given for many files, and is saved for next month's.
    if len(proofs) == 1 and options.date_order != DateOrder.YEAR_FIRST:
        return next(iter(proofs))
    if options.date_order:
        return DateOrder(options.date_order)
    if not doubt:
        return None
    if table.layout.format.date_order and not proofs:
        return DateOrder(table.layout.format.date_order)
    cause = f"mixes both date orders ({' and '.join(proofs.values())})" if proofs else "has ambiguous dates"
    raise limits.AmbiguousDates(f"{table.name} {cause}: say whether the day or the month comes first in", *doubt)


def _check_year_is_last(table: FileTable) -> None:
    """24.03.14 is a real day either way, but rows do not fall on a few days of the month in very many years."""
    firsts, lasts, example = set(), set(), ("", 0)
    for number, text in table.column("published"):
        if match := _SHORT_DAY.match(text):
            firsts.add(match[1])
            lasts.add(match[2])
            example = text, number
        elif text and not firsts:
            return
    if len(lasts) > max(3, 2 * len(firsts)):
        question = f"{table.name} seems to have dates that start with the year: say what comes first in"
        raise limits.AmbiguousDates(question, *example, orders="ymd or dmy")


def _times(table: FileTable, order: DateOrder | None) -> Iterator[datetime]:
    written = (as_written(text, order) for text in table.values("published") if not _BARE_DAY.fullmatch(text))
    return (moment for moment in written if isinstance(moment, datetime))


def _is_all_midnight(moments: Iterator[datetime]) -> bool:
    """Databases and spreadsheets write a day as its first moment."""
    zoned = set()
    found = False
    for moment in moments:
        if moment.time() != time.min:
            return False
        found = found or moment.tzinfo is None
        zoned.add(moment.date())
    return found or len(zoned) >= _FEWEST_MIDNIGHTS


def _are_spaced(table: FileTable) -> bool:
    titles = "\n".join(islice(table.values("title"), limits.JUDGED_ROWS))
    return len(_SPACED_MARK.findall(titles)) > max(2, 3 * len(_TYPED_MARK.findall(titles)))


def _placeholders(table: FileTable) -> frozenset[str]:
    """Titles that most rows share although their texts differ: "Comment", or the name of a product or a video."""
    is_plain = not table.layout.guesses
    if "text" not in table.fields or "thread" in table.fields or (is_plain and "parent" in table.fields):
        return frozenset()
    opening = list(islice(table.values("title"), limits.JUDGED_ROWS))
    if len(set(opening)) > 0.9 * len(opening):  # Then counting them all would only fill the memory.
        return frozenset()
    titles = Counter(table.values("title"))
    # Under the plain columns, a longer one is believed to be a headline that several outlets ran.
    common = {
        title
        for title, rows in titles.items()
        if rows >= _FEWEST_UNDER_A_PLACEHOLDER and not (is_plain and len(title.split()) > _PLACEHOLDER_WORDS)
    }
    if 2 * sum(map(titles.__getitem__, common)) <= titles.total():
        return frozenset()
    texts = defaultdict(list)
    for _, (title, text) in table.picked("title", "text"):
        if text and title in common:
            texts[title].append(hash(text))
    return frozenset(
        title for title, said in texts.items() if len(set(said)) >= max(len(said) / 2, _FEWEST_UNDER_A_PLACEHOLDER)
    )
