"""Notes pinned to days."""

from datetime import date

from django.db.models import QuerySet

from socialminer.accounts.models import User
from socialminer.analysis.stories.models import DayNote
from socialminer.corpus.models import Domain
from socialminer.corpus.selection import Selection
from socialminer.errors import UserError

LONGEST_NOTE = 1000


def pin_note(domain: Domain, day: date, text: str, by: User | None = None) -> DayNote:
    text = " ".join(text.replace("\0", "").split())
    if not 0 < len(text) <= LONGEST_NOTE:
        raise UserError(f"A note needs a text of 1 to {LONGEST_NOTE:,} characters.")
    return DayNote.objects.create(domain=domain, day=day, text=text, created_by=by)


def notes_in(selection: Selection) -> QuerySet[DayNote]:
    return selection.domain.day_notes.filter(day__range=(selection.start or date.min, selection.end or date.max))
