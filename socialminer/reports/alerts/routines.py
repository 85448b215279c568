"""Digests and reports on a schedule, and the approval of drafts."""

from datetime import date

from django.db import transaction
from django.utils import timezone

from socialminer.accounts.models import User
from socialminer.corpus.selection import Selection
from socialminer.errors import UserError
from socialminer.jobs.leases import Assignment
from socialminer.jobs.requests import wake
from socialminer.reports.alerts.calendar import due_period
from socialminer.reports.alerts.models import Delivery, Dispatch, Kind, Routine
from socialminer.reports.alerts.rules import Finding
from socialminer.reports.alerts.watching import raise_alert
from socialminer.reports.freezing import freeze
from socialminer.wording import counted


def save_routine(routine: Routine) -> None:
    """A new routine, or a new cadence, begins with the next period that ends."""
    with transaction.atomic():
        same = Routine.objects.select_for_update().filter(pk=routine.pk or 0, cadence=routine.cadence).first()
        routine.done_until = same.done_until if same else due_period(routine, timezone.now()).end
        routine.save()


def prepare(assignment: Assignment, routine_id: int) -> None:
    """After downtime only the latest period is sent."""
    routine = Routine.objects.select_related("domain", "layout").filter(pk=routine_id).first()
    if routine is None or (period := due_period(routine, timezone.now())).end <= routine.done_until:
        return
    filters = Selection.from_params(routine.domain, routine.layout.params if routine.layout else {})
    selection, report = filters.but(start=period.start, end=period.end), None
    try:
        selection.articles()
    except UserError as error:  # Its layout names a rival that has been removed.
        _skip(assignment, routine, period.end, str(error))
        return
    if routine.cadence != Routine.Cadence.DAILY:
        key = f"routine:{routine.pk}:{period.end}"
        report = freeze(selection, routine.layout, key=key, progress=assignment.report, guard=assignment.publishing)
    with assignment.publishing():
        if not _advance(routine, period.end):
            return
        dispatch = routine.dispatches.create(
            start=period.start, end=period.end, report=report, state=Dispatch.State.DRAFT
        )
        # An empty report more likely means that collection broke than that nothing was said.
        if report and (routine.needs_approval or not report.count):
            line = f"It covers {counted(report.count, 'mention')}, and is not sent until somebody approves it."
            raise_alert(Finding(Kind.DRAFT, "", None, f"Waiting for approval: {report}", [line], selection, period.end))
        else:
            approve(dispatch)


def _advance(routine: Routine, until: date) -> bool:
    """False if another worker has dealt with the period."""
    return Routine.objects.filter(pk=routine.pk, done_until__lt=until).update(done_until=until) > 0


def _skip(assignment: Assignment, routine: Routine, until: date, reason: str) -> None:
    with assignment.publishing():
        if _advance(routine, until):
            title, lines = f"Not sent: {routine.layout}", [reason, "Give the schedule another layout."]
            raise_alert(Finding(Kind.DRAFT, "", None, title, lines, Selection(routine.domain), until))


def approve(dispatch: Dispatch, by: User | None = None, report_id: int | None = None) -> None:
    """`report_id` sends another frozen report in the draft's place, such as one with findings added."""
    with transaction.atomic():
        _decide(dispatch, Dispatch.State.APPROVED, by)
        if report_id:
            Dispatch.objects.filter(pk=dispatch.pk).update(report=report_id)
        routine = dispatch.routine
        Delivery.objects.bulk_create(
            Delivery(domain_id=routine.domain_id, dispatch=dispatch, address=address) for address in routine.addresses
        )
        wake()


def discard(dispatch: Dispatch, by: User) -> None:
    _decide(dispatch, Dispatch.State.DISCARDED, by)


def _decide(dispatch: Dispatch, state: Dispatch.State, by: User | None) -> None:
    if not Dispatch.objects.filter(pk=dispatch.pk, state=Dispatch.State.DRAFT).update(state=state, decided_by=by):
        raise UserError("Somebody has dealt with this draft already.")
