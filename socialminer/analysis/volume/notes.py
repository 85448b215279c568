"""What explains a day on a chart: analysts' notes, and changes in what was collected."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import Max, Min, QuerySet, Sum

from socialminer.accounts.models import User
from socialminer.analysis.stories.models import DayNote
from socialminer.analysis.volume.coverage import DailyReach, reach_of
from socialminer.corpus.models import Domain, Source
from socialminer.corpus.queries import chart_notes
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError
from socialminer.monitoring.coverage import ADDED, events
from socialminer.monitoring.models import Event

LONGEST_NOTE = 1000

NEAR = timedelta(days=1)
WEEK = timedelta(days=7)
MIN_STEP = 1.3
MIN_SHARE = 0.25  # An import that gives less than this share of its days' mentions explains nothing.


@dataclass(frozen=True)
class Notice:
    day: date
    text: str
    raises: bool  # Whether it can make volume rise.

    def touches(self, start: date, end: date) -> bool:
        return start - NEAR <= self.day <= end


def pin_note(domain: Domain, day: date, text: str, by: User | None = None, *, in_reports: bool = False) -> DayNote:
    return change_note(DayNote(domain=domain, created_by=by), day, text, in_reports=in_reports)


def change_note(note: DayNote, day: date, text: str, *, in_reports: bool) -> DayNote:
    text = " ".join(text.replace("\0", "").split())
    if not 0 < len(text) <= LONGEST_NOTE:
        raise UserError(f"A note needs a text of 1 to {LONGEST_NOTE:,} characters.", field="text")
    note.day, note.text, note.in_reports = day, text, in_reports
    note.save()
    return note


def notes_in(selection: Selection) -> QuerySet[DayNote]:
    return selection.domain.day_notes.filter(day__range=(selection.start or date.min, selection.end or date.max))


def notices_in(selection: Selection) -> list[Notice]:
    domain = selection.domain
    start, end = selection.start or date.min, selection.end or date.max
    reach = reach_of(selection)
    notices = (*_imports(domain, reach.totals), *_query_edits(domain), *_live_sources(domain, reach))
    return sorted((notice for notice in notices if start <= notice.day <= end), key=lambda notice: notice.day)


def _imports(domain: Domain, counts: dict[date, int]) -> Iterator[Notice]:
    """Where a file begins or ends with a step in the volume. Monthly exports that follow one another make none."""
    files = domain.sources.filter(kind=Source.FILE).values_list("pk", "name")
    spans = list(files.annotate(Min("batches__first_day"), Max("batches__last_day"), Sum("batches__added")))
    if not counts:
        return

    def rate(start: date, days: int) -> float:
        return sum(counts.get(start + timedelta(days=n), 0) for n in range(days)) / days

    for _, name, first, last, added in spans:
        if first is None or added < MIN_SHARE * sum(count for day, count in counts.items() if first <= day <= last):
            continue
        inside = min((last - first).days + 1, WEEK.days)
        if first > min(counts) and rate(first, inside) >= MIN_STEP * rate(first - WEEK, WEEK.days):
            yield Notice(first, f"The import of {name} begins here and adds {added:,} articles.", raises=True)
        after = last + timedelta(days=1)
        if first < last < max(counts) and rate(after - timedelta(days=inside), inside) >= MIN_STEP * rate(after, 7):
            yield Notice(last, f"The import of {name} ends here.", raises=False)


def _query_edits(domain: Domain) -> Iterator[Notice]:
    return (Notice(*note, raises=True) for note in chart_notes(domain))


def _live_sources(domain: Domain, reach: DailyReach) -> Iterator[Notice]:
    for day, starting in reach.fresh_starts().items():
        who = starting[0].name if len(starting) == 1 else f"{len(starting)} sources"
        yield Notice(day, f"Coverage by {who} begins here, so earlier days are not comparable.", raises=True)

    sources = {source.source_id: source for source in reach.sources}
    last_seen: dict[tuple[int, str], date] = {}
    for event in events(domain):
        source, key = sources.get(event.source_id), (event.source_id, event.kind)
        # Where a source was added is told by where its coverage begins, which a back-fill puts earlier.
        if source and event.kind != ADDED and reach.is_notable(source, event.day):
            if event.day - last_seen.get(key, date.min) > WEEK:
                yield Notice(event.day, f"{event.text}.", raises=event.kind in (Event.Kind.RECOVERED, Event.Kind.ON))
            last_seen[key] = event.day
