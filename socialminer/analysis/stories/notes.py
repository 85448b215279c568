"""Notes pinned to days."""

from datetime import date

from django.db.models import QuerySet

from socialminer.accounts.models import User
from socialminer.analysis.stories.models import DayNote
from socialminer.corpus.models import Domain
from socialminer.corpus.selection import Selection
from socialminer.errors import UserError

LONGEST_NOTE = 1000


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
