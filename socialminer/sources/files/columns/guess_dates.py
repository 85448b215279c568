"""Which of a table's columns says when its rows were written."""

from dataclasses import dataclass
from datetime import datetime

from socialminer.sources.dates import DateOrder, as_written
from socialminer.sources.files.columns.contents import ColumnSample, days_of, is_clock, is_written_date
from socialminer.sources.files.vendors.format import column_key

_DATE_SENSES = ("date", "time", "at", "published", "created", "updated")
# From the surest name to the least. A date that is someone else's has no rank.
_STATED, _USUAL, _UNNAMED, _RELATED = 4, 3, 2, 1
_MOST_DIFFERING = 0.2
_FEWEST_FOR_A_LOAD = 3  # Rows that must share a day before it looks like the day of an export.


Disagreement = tuple[tuple[str, str], tuple[str, str]]  # Two columns, each with its value in one row.


@dataclass(frozen=True, slots=True)
class DateChoice:
    columns: tuple[ColumnSample, ...] = ()  # The date, then those that agree with it and may fill its gaps.
    doubt: Disagreement | None = None
    refused: tuple[tuple[str, str], ...] = ()  # Other columns that were tried, each with what speaks against it.


def choose_date(columns: list[ColumnSample], kinds: set[str]) -> DateChoice:
    """`kinds` are the words for the table's rows, so that `review_date` is known to be a review's own."""
    tried = [column for column in columns if _looks_like_dates(column)]
    faults = {column: _fault(column, tried) for column in tried}
    ranks = {column: _rank(column, kinds) for column in tried if not faults[column]}
    refused = tuple((column.header, fault) for column, fault in faults.items() if fault)
    if not ranks:
        # Its dates may begin below the sample.
        empty = [column for column in tried if not column.values and _rank(column, kinds) >= _USUAL]
        return DateChoice(tuple(empty), refused=refused)
    dated = {column: column.filled * column.share(days_of) for column in ranks}
    for column in ranks:
        if dated[column] < max(dated.values()) / 2 and not _is_plain(column):
            ranks[column] = _RELATED
    best, *others = sorted(
        ranks, key=lambda column: (_is_plain(column), ranks[column], _precision(column)), reverse=True
    )
    differences = {other: _disagreement(best, other) for other in others}
    doubts = [found for other, found in differences.items() if found and _are_rivals(best, other, ranks)]
    fillers = [other for other in others if not differences[other] and ranks[other] >= _USUAL and best.filled < 1]
    return DateChoice((best, *fillers), doubts[0] if doubts and not _is_plain(best) else None, refused)


def _are_rivals(best: ColumnSample, other: ColumnSample, ranks: dict[ColumnSample, int]) -> bool:
    """A bare `date` outranks a `closing_date`. A `created_at` does not, as it may only be a database's."""
    is_plainer = all(best.name.words) and not all(other.name.words) and not best.name.has("created")
    return ranks[best] == ranks[other] and not is_plainer


def _is_plain(column: ColumnSample) -> bool:
    return column_key(column.header) == "published"


def _is_called_a_date(column: ColumnSample) -> bool:
    name = column.name
    # "data", "tag" and "publication" are also ordinary words.
    is_sure = any(word and word <= {*_DATE_SENSES, "loaded"} for word in name.words)
    return not name.is_question and not name.has("id", "count") and (is_sure or _is_plain(column))


def _looks_like_dates(column: ColumnSample) -> bool:
    if _is_called_a_date(column):
        return not column.mostly(is_clock)
    is_ambiguous = len(column.name.words) == 1 and column.name.has(*_DATE_SENSES)
    return column.mostly(days_of if is_ambiguous else is_written_date)


def _fault(column: ColumnSample, tried: list[ColumnSample]) -> str:
    if not column.values:
        return "is empty"
    # A few of any column's numbers are also days.
    if not (column.share(days_of if _is_plain(column) else is_written_date) or column.mostly(days_of)):
        return (
            f"holds “{next((value for value in column.values if not days_of(value)), '')[:40]}”, which is no full date"
        )
    if not _rank(column, set()):
        return "says when the rows were collected" if column.name.has("loaded") else "is the date of something else"
    if not _is_plain(column) and any(_is_load_time(column, other) for other in tried if other is not column):
        return "says when the rows were collected"
    return ""


def _rank(column: ColumnSample, kinds: set[str]) -> int:
    name = column.name
    senses = [word for word in name.words if word and word.isdisjoint((*_DATE_SENSES, "plain", "description"))]
    if any(word.isdisjoint(("review", "comment", "post", "message", "ticket", "answer", "event")) for word in senses):
        return 0
    if name.has("updated", "event") or name.is_question:
        return _RELATED
    # The firm's response to a review, or the post that a comment stands under.
    if (name.has("answer") and kinds - {"answer"}) or (name.has("post") and kinds and kinds <= {"comment", "review"}):
        return _RELATED
    if name.has("published", *kinds):
        return _STATED
    if name.has("at") and not name.has("date", "time", "created") and not all(name.words):
        return _UNNAMED  # Such as `flagged_at`.
    return _USUAL if name.has(*_DATE_SENSES) and sum(not word for word in name.words) < 2 else _UNNAMED


def _precision(column: ColumnSample) -> tuple[bool, bool, bool]:
    """A moment with its zone is better than one without, and that is better than a day."""
    when = next(filter(None, (as_written(value, order) for value in column.values for order in DateOrder)), None)
    is_timed = isinstance(when, datetime)
    return all(column.name.words), is_timed, isinstance(when, datetime) and when.tzinfo is not None


def _pairs(one: ColumnSample, other: ColumnSample) -> list[tuple[str, str]]:
    return [pair for pair in zip(one.cells, other.cells, strict=True) if all(pair)]


def _is_load_time(column: ColumnSample, other: ColumnSample) -> bool:
    """Whether rows of many different dates in `other` all have nearly the same, later one in `column`."""
    pairs = _pairs(column, other)
    if len(pairs) < _FEWEST_FOR_A_LOAD or _rank(column, set()) == _STATED or _rank(other, set()) < _UNNAMED:
        return False
    own, others = ([days_of(value) for value in values] for values in zip(*pairs, strict=True))
    own_days = len(set(map(frozenset, own)))
    if not any(others):  # Such as "2 months ago".
        return own_days == 1 and len({value for _, value in pairs if value.count(" ")}) >= _FEWEST_FOR_A_LOAD
    is_later = all(max(days) >= min(earlier) - 1 for days, earlier in zip(own, others, strict=True) if days and earlier)
    return is_later and len(set(map(frozenset, others))) >= _FEWEST_FOR_A_LOAD * own_days


def _disagreement(one: ColumnSample, other: ColumnSample) -> Disagreement | None:
    """Two zones can put one moment on neighbouring days."""
    days = {pair: (days_of(pair[0]), days_of(pair[1])) for pair in _pairs(one, other)}
    apart = [
        pair for pair, (own, others) in days.items() if min((abs(a - b) for a in own for b in others), default=0) > 1
    ]
    return (
        ((one.header, apart[0][0]), (other.header, apart[0][1])) if len(apart) > _MOST_DIFFERING * len(days) else None
    )
