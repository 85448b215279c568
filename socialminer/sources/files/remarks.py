"""What was assumed or left unread in a table, in sentences for its preview and its account.

A command's option stands in brackets, which pages leave out.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from socialminer.sources.files.conventions import Conventions
from socialminer.sources.files.options import FIELDS
from socialminer.sources.files.scales import Scale
from socialminer.sources.files.table import FileTable
from socialminer.wording import counted, listed

UNDATED = "No row has a date"

_SHOWN = 4
_SHOWN_CHARACTERS = 40


def remarks_on(
    table: FileTable, conventions: Conventions, unread: Mapping[str, Counter[str]], *, is_undated: bool
) -> Iterator[str]:
    """`unread` has, for each field, the values that meant nothing."""
    layout, encoding = table.layout, table.encoding
    if encoding and encoding.is_damaged:
        yield "A few bytes are not UTF-8 like the rest, and are shown as “\ufffd”."
    elif encoding and not encoding.is_unicode:
        yield f"The file is not Unicode, and is read as {encoding.label} (--encoding NAME changes that)."
    if guesses := layout.guesses:
        read = [f"{FIELDS[field].partition(',')[0].lower()} from {_in_full(names)}" for field, names in guesses.items()]
        yield f"Columns read: {'; '.join(read)} (--column FIELD=NAME changes that)."
        if withheld := layout.guess.withheld:
            yield f"Left out as contact details or your team’s own remarks: {_in_full(withheld)}."
    if conventions.placeholders:
        yield f"A title that many different texts share is left out: {quoted(sorted(conventions.placeholders))}."
    if conventions.spaced_titles:
        yield "The titles have spaces round their punctuation, as GDELT’s do. These are taken out."
    if is_undated:
        yield _why_undated(table, unread["published"])
    elif conventions.days_only:
        yield "Every time is midnight, so the dates are read as days."
    elif conventions.assumes_zone:
        yield f"Times that state no zone are read in the zone {conventions.zone} (--file-zone ZONE changes that)."
    scale = conventions.scale
    if "rating" in layout.columns and not (scale and scale.is_plain):
        yield _how_rated(_in_full(layout.columns["rating"]), scale)
    explained = {"published": is_undated, "rating": not scale}
    for field, what in (("published", "date"), ("rating", "rating"), ("sentiment", "sentiment")):
        if (values := unread[field]) and not explained.get(field):
            examples = quoted(value for value, _ in values.most_common(_SHOWN))
            yield f"The {what} of {counted(values.total(), 'row')} is not understood, and is left empty: {examples}."


def quoted(names: Iterable[str]) -> str:
    shown = [f"“{name if len(name) <= _SHOWN_CHARACTERS else name[:_SHOWN_CHARACTERS] + '…'}”" for name in names]
    return listed(shown if len(shown) <= _SHOWN + 1 else [*shown[:_SHOWN], f"{len(shown) - _SHOWN} more"])


def _in_full(names: Iterable[str]) -> str:
    return listed([f"“{name}”" for name in names])


def _how_rated(column: str, scale: Scale | None) -> str:
    if not scale:
        return (
            f"The ratings in {column} are left empty and set no tone, because their scale or its direction cannot be "
            "told. To use them, state both ends in the column’s name, as in “Rating (1 = worst, 5 = best)”."
        )
    if scale.is_recommendation:
        return (
            f"The ratings in {column} are read as a recommendation score from 0 to 10: up to 6 is negative, "
            "7 and 8 are neutral, and 9 and 10 are positive."
        )
    turned = "" if (scale.worst, scale.best) == (1, 5) else ", and turned into 1 to 5 stars"
    return f"The ratings in {column} are read from {scale.worst:g} (worst) to {scale.best:g} (best){turned}."


def _why_undated(table: FileTable, unread: Counter[str]) -> str:
    layout = table.layout
    faults = dict(layout.guess.date.refused)
    for name in layout.columns.get("published", ()):
        faults[name] = f"holds {quoted(list(unread)[:1])}, which is no full date" if unread else "is empty"
    tried = "; ".join(f"{quoted([name])} {fault}" for name, fault in list(faults.items())[: _SHOWN + 1])
    names = ", ".join(quoted([name]) for name in layout.names[:12]) + (" and others" if len(layout.names) > 12 else "")
    cause = tried or f"no dates were found in the columns {names}"
    return f"{UNDATED} in {table.name}, so none is in a topic or trend: {cause} (--column published=NAME)."
