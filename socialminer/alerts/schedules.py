"""Digests and reports on a schedule, and the approval of drafts."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from socialminer.accounts.models import User
from socialminer.alerts.calendar import due_period
from socialminer.alerts.models import Delivery, Dispatch, Kind, Schedule, Target
from socialminer.alerts.recipients import name_of, queue, recipients_of, stop, stop_unwanted
from socialminer.alerts.rules import AlertFinding
from socialminer.alerts.watching import raise_alert
from socialminer.alerts.work import PREPARE
from socialminer.corpus.changes import locked
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError
from socialminer.jobs.leases import Assignment
from socialminer.jobs.models import Job
from socialminer.jobs.requests import interrupt, wake
from socialminer.reports.frozen.freezing import freeze, frozen_reports, read_document
from socialminer.reports.layouts import count_findings, create_layout
from socialminer.reports.models import FrozenReport, Layout
from socialminer.wording import counted

State = Dispatch.State
DEALT_WITH = "Somebody has dealt with this draft already."


@dataclass(frozen=True)
class Version:
    report: FrozenReport
    findings: int
    is_suggested: bool


def save_schedule(schedule: Schedule, targets: Iterable[Target] = ()) -> None:
    """A new schedule, or a new cadence, begins with the next period that ends."""
    with transaction.atomic():
        _interrupt(schedule)
        with locked(schedule.domain):
            same = Schedule.objects.filter(pk=schedule.pk or 0, cadence=schedule.cadence).first()
            schedule.done_until = same.done_until if same else due_period(schedule, timezone.now()).end
            schedule.save()
            schedule.targets.set(targets)
            _refuse_repeats(schedule)
            stop_unwanted(schedule.domain_id)


@transaction.atomic
def delete_schedule(schedule: Schedule, by: User) -> None:
    """Its drafts are held back and its waiting messages stop. The record of what it sent stays."""
    _interrupt(schedule)
    for draft in schedule.dispatches.filter(state=State.DRAFT):
        discard(draft, by)
    schedule.delete()
    stop_unwanted(schedule.domain_id)


def effects_of_deleting(doomed: Schedule | FrozenReport) -> list[str]:
    """Sentences for the question that comes first."""
    drafts, effects = doomed.dispatches.filter(state=State.DRAFT).count(), []
    if drafts and isinstance(doomed, Schedule):
        effects.append(f"{counted(drafts, 'report')} waiting for approval will not be sent.")
    elif drafts:
        effects.append("It is waiting for approval. The draft stays, and another version can be sent in its place.")
    deliveries = Delivery.objects.filter(dispatch__in=doomed.dispatches.all())
    if waiting := deliveries.filter(state__in=Delivery.COMING).count():
        effects.append(f"{counted(waiting, 'waiting message')} will not be sent.")
    if deliveries.filter(state=Delivery.State.SENT).exists():
        effects.append("The record of what was sent stays.")
    return effects


def prepare(assignment: Assignment, schedule_id: int) -> None:
    """After downtime only the latest period is sent."""
    schedule = Schedule.objects.select_related("domain", "layout").filter(pk=schedule_id).first()
    if schedule is None or (period := due_period(schedule, timezone.now())).end <= schedule.done_until:
        return
    if not recipients_of(schedule):
        _advance(schedule, period.end)
        return
    layout = None if schedule.is_digest else schedule.layout
    filters = Selection.from_params(schedule.domain, layout.params if layout else {})
    selection, report = filters.but(start=period.start, end=period.end), None
    try:
        selection.articles()
    except UserError as error:  # Its layout names a rival that has been removed.
        _skip(assignment, schedule, period.end, str(error))
        return
    if not schedule.is_digest:
        key = f"schedule:{schedule.pk}:{schedule.layout_id}:{period.end}"
        report = freeze(selection, layout, key=key, progress=assignment.report, guard=assignment.publishing)
    with assignment.publishing():
        if not _advance(schedule, period.end):
            return
        dispatch = schedule.dispatches.create(
            domain=schedule.domain,
            start=period.start,
            end=period.end,
            report=report,
            title=report.title if report else "",
            state=State.DRAFT,
        )
        # An empty report more likely means that collection broke than that nothing was said.
        if report and (schedule.needs_approval or not report.count):
            line = f"It covers {counted(report.count, 'mention')}, and is not sent until somebody approves it."
            title = f"Waiting for approval: {dispatch}"
            raise_alert(AlertFinding(Kind.DRAFT, str(dispatch.pk), None, title, [line], selection, period.end))
        else:
            approve(dispatch, report)


def versions_of(draft: Dispatch) -> list[Version]:
    """What may be sent for a draft, newest first: its period, frozen in the schedule's layout."""
    assert draft.schedule
    layout = draft.schedule.layout
    alike = Q(layout=layout) if layout else Q(layout=None, title=draft.title)
    reports = frozen_reports(draft.domain).filter(alike | Q(pk=draft.report_id or 0), period=draft.period)
    found = list(reports.select_related("created_by"))
    # Without a layout, a later report of the period may have been narrowed for another purpose.
    suggested = next((report.pk for report in found if layout and report.layout_id == layout.pk), draft.report_id)
    return [Version(report, count_findings(read_document(report)), report.pk == suggested) for report in found]


def layout_for_findings(schedule: Schedule) -> Layout:
    """Findings belong to a layout, so a schedule of the standard report gets one that looks the same."""
    with transaction.atomic():
        schedule = Schedule.objects.select_for_update().get(pk=schedule.pk)
        if schedule.layout is None:
            schedule.layout = create_layout(Selection(schedule.domain))
            schedule.save(update_fields=["layout"])
        return schedule.layout


@transaction.atomic
def approve(dispatch: Dispatch, report: FrozenReport | None, by: User | None = None) -> None:
    """`report` is one of the draft's versions. A digest has none."""
    dispatch.report, dispatch.title = report, report.title if report else ""
    _decide(dispatch, State.APPROVED, by)
    assert dispatch.schedule
    # A schedule may have become a digest since, and its targets take no report.
    recipients = recipients_of(dispatch.schedule) if dispatch.is_digest else dispatch.schedule.addresses
    if not recipients:
        raise UserError("This schedule has no recipients. Give it some first.")
    queue(recipients, dispatch.domain, dispatch=dispatch)
    wake()


@transaction.atomic
def discard(dispatch: Dispatch, by: User) -> None:
    _decide(dispatch, State.DISCARDED, by)


def _decide(dispatch: Dispatch, state: Dispatch.State, by: User | None) -> None:
    draft = Dispatch.objects.filter(pk=dispatch.pk, state=State.DRAFT)
    if not draft.update(state=state, decided_by=by, report=dispatch.report_id, title=dispatch.title):
        raise UserError(DEALT_WITH)
    asking = dispatch.domain.alerts.filter(kind=Kind.DRAFT, subject=str(dispatch.pk))
    stop(Delivery.objects.filter(alert__in=asking), "The draft was dealt with first.")
    asking.update(title=f"{'Approved' if state == State.APPROVED else 'Held back'}: {dispatch}", lines=[])


def _interrupt(schedule: Schedule) -> None:
    """A report that is being prepared starts again, so that it goes in the layout and to the people now chosen."""
    interrupt(Job.objects.filter(kind=PREPARE.name, key=str(schedule.pk)))


def _refuse_repeats(schedule: Schedule) -> None:
    twins = schedule.domain.schedules.filter(cadence=schedule.cadence).exclude(pk=schedule.pk)
    if not schedule.is_digest:
        twins = twins.filter(layout=schedule.layout, attachment=schedule.attachment)
    served = {name_of(one).casefold() for twin in twins for one in recipients_of(twin)}
    for one in recipients_of(schedule):
        if name_of(one).casefold() in served:
            field = "targets" if isinstance(one, Target) else "addresses"
            raise UserError(f"{name_of(one)} gets this already, through another schedule.", field=field)


def _advance(schedule: Schedule, until: date) -> bool:
    """False if another worker has dealt with the period."""
    return Schedule.objects.filter(pk=schedule.pk, done_until__lt=until).update(done_until=until) > 0


def _skip(assignment: Assignment, schedule: Schedule, until: date, reason: str) -> None:
    with assignment.publishing():
        if _advance(schedule, until):
            title, lines = f"Not sent: {schedule.layout}", [reason, "Give the schedule another layout."]
            raise_alert(AlertFinding(Kind.DRAFT, "", None, title, lines, Selection(schedule.domain), until))
