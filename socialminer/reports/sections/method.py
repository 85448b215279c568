"""How the figures came about: the query and its version, what was covered, and what was not."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import groupby

from socialminer.analysis.volume.notes import notices_in
from socialminer.corpus.domains import topic_settings_of
from socialminer.corpus.select import facets
from socialminer.corpus.select.selection import UNKNOWN
from socialminer.reports.client_wording import file_names, notice_text
from socialminer.reports.model import Cell, Panel, ReportColumn, ReportTable
from socialminer.reports.sections.facts import Facts
from socialminer.reports.text import clipped
from socialminer.wording import counted, day, listed, until

_MOST_NAMED = 6
_LONGEST_QUERY = 420
_MOST_UNKNOWN = 0.9  # Of the mentions. Beyond it, the few known channels say nothing about the rest.


def method(facts: Facts) -> Iterator[Panel]:
    rows = [[Cell(name), Cell(text)] for name, text in _entries(facts) if text]
    yield Panel(
        "method",
        "Method",
        "How this report was made",
        [ReportTable([ReportColumn("", 1), ReportColumn("", 6.5)], rows)],
    )


def _entries(facts: Facts) -> Iterator[tuple[str, str]]:
    domain, selection = facts.domain, facts.selection
    if domain.is_example:
        yield "Example", "Every article, name and brand in this report is invented."
    yield "Period", f"{facts.period_name}, in the time zone {domain.time_zone}."
    if version := domain.query:
        saved = day(version.created_at.astimezone(domain.zone).date())
        yield "Query", f"Version {version.number}, of {saved}: {clipped(version.text, _LONGEST_QUERY) or 'none'}"
    else:
        yield "Query", "None: every article that was imported or collected counts."
    yield "Narrowed to", facts.narrowing
    yield "Sources", _some(_sources(facts))
    channels = [part.label for part in facts.properties["channel"] if part.selection.channel != UNKNOWN]
    covered = _some([clipped(name, 30) for name in channels])
    unknown = sum(part.count for part in facts.properties["channel"] if part.selection.channel == UNKNOWN)
    rest = f"Not known for {counted(unknown, 'mention')}." if unknown else "No other channel had a mention."
    yield "Channels", f"{covered} {rest}".strip() if unknown < _MOST_UNKNOWN * facts.count else ""
    yield "Gaps", " ".join(_gaps(facts)) or ("None is known." if facts.period else "")
    changes = notices_in(selection)[-3:]
    yield "Changes", " ".join(f"{day(one.day)}: {clipped(notice_text(domain, one), 130)}" for one in changes)
    if not facts.design.shows("stories") and not facts.design.shows("peaks"):
        return
    how = (
        "NMF on TF-IDF of titles" if topic_settings_of(domain).method == "classic" else "grouped by wording and meaning"
    )
    yield (
        "Stories",
        (
            f"Topics are found by machine in windows of {counted(domain.window_days, 'day')} ({how}), "
            "and followed as stories. "
            "A mention is in one story or in none. A syndicated copy counts as a mention, and is listed once."
        ),
    )


def _sources(facts: Facts) -> list[str]:
    """Largest first, with all files as one."""
    parts, files = facets.by_source(facts.selection, 1000), file_names(facts.domain)
    counts = [(part.count, clipped(part.label, 40)) for part in parts if part.selection.source not in files]
    if imported := len(parts) - len(counts):
        supplied = facts.selection.table("sources").counts("sources")
        total = sum(count for sources, count in supplied if not files.keys().isdisjoint(map(int, sources.split())))
        counts.append((total, counted(imported, "data file")))
    return [f"{name} ({count:,})" for count, name in sorted(counts, key=lambda pair: -pair[0])]


def _gaps(facts: Facts) -> Iterator[str]:
    if facts.blank:
        yield f"Not collected: {_some(_spans(facts.blank))}"
    if facts.expired:
        yield f"Deleted for their age: {_some(_spans(facts.expired))}"
    if facts.capped:
        yield f"Read only in part: {_some(_spans(facts.capped))}"
    if undated := facts.undated:
        where = "left out" if facts.selection.start or facts.selection.end else "in the total, but in no chart"
        yield f"Without a date, and {where}: {counted(undated, 'mention')}."


def _spans(days: Iterable[date]) -> list[str]:
    runs = ([one for _, one in run] for _, run in groupby(enumerate(days), lambda pair: pair[1].toordinal() - pair[0]))
    return [until(run[0], run[-1]) for run in runs]


def _some(names: Sequence[str]) -> str:
    more = [f"{len(names) - _MOST_NAMED:,} more"] if len(names) > _MOST_NAMED else []
    return f"{listed([*names[:_MOST_NAMED], *more])}." if names else ""
