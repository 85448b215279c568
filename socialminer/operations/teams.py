"""What goes or stops when a domain moves to another team, somebody leaves, or a team is deleted."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from socialminer.accounts.invitations import is_open
from socialminer.accounts.models import Activity, Membership, Team, Token, User
from socialminer.accounts.teams import managed_by, remove_member
from socialminer.alerts.models import Delivery, Schedule, Watch
from socialminer.alerts.recipients import choosers_of, name_of, recipients_of, stop, stop_unwanted
from socialminer.alerts.work import KINDS as SENDING
from socialminer.corpus.domains import update_domain
from socialminer.corpus.models import Domain
from socialminer.jobs.models import Job
from socialminer.jobs.requests import interrupt
from socialminer.monitoring.models import Track
from socialminer.reports.models import ShareLink
from socialminer.sources.services.types import Status
from socialminer.wording import counted, listed


@transaction.atomic
def move_domain(domain: Domain, team: Team, by: User) -> None:
    """Alerts, schedules, drafts and the record of what was sent stay, for the new team to give recipients."""
    # These have read the old recipients.
    interrupt(Job.objects.filter(domain_id=domain.pk, kind__in=[kind.name for kind in SENDING]))
    sentence = "Moved the domain to another team"
    Activity.objects.create(team=domain.team, username=by.username, domain_name=domain.name, sentence=sentence)
    update_domain(domain, team=team)
    for chooser in choosers_of(domain.pk):
        chooser.addresses = []
        chooser.save(update_fields=["addresses"])
        chooser.targets.clear()
    stop(domain.deliveries.all(), "The domain moved to another team.")
    _live_links(domain).delete()
    # The new team may have the keys that the old one lacked.
    keyless = Track.objects.filter(collector__source__domain=domain, status=Status.NEEDS_CREDENTIALS)
    keyless.update(due_at=timezone.now())


def effects_of_moving(domain: Domain) -> list[str]:
    """Sentences for the question that comes first."""
    served = {chooser: found for chooser in choosers_of(domain.pk) if (found := recipients_of(chooser))}
    effects = []
    if names := list(dict.fromkeys(name_of(one) for found in served.values() for one in found)):
        effects.append(
            f"Its alerts, digests and reports will stop going to {counted(len(names), 'recipient')}: {listed(names)}."
        )
    if paused := sum(isinstance(chooser, Schedule) for chooser in served):
        effects.append(f"{counted(paused, 'schedule')} will be paused until somebody adds new recipients.")
    if waiting := domain.deliveries.filter(state__in=Delivery.COMING).count():
        effects.append(f"{counted(waiting, 'waiting message')} will not be sent.")
    if links := _live_links(domain).count():
        effects.append(f"{counted(links, 'share link')} will stop working.")
    return effects


def _live_links(domain: Domain) -> QuerySet[ShareLink]:
    return ShareLink.objects.filter(report__domain=domain, expires_at__gt=timezone.now())


@transaction.atomic
def leave(membership: Membership, by: User) -> None:
    """Their notes, edits and approvals stay with the team."""
    address = membership.user.email.casefold()
    for chooser in _mailing_lists(membership, by):
        chooser.addresses = [other for other in chooser.addresses if other.casefold() != address]
        chooser.save(update_fields=["addresses"])
        stop_unwanted(chooser.domain_id)
    remove_member(membership)


def effects_of_leaving(membership: Membership, by: User) -> list[str]:
    """Sentences for the question that comes first."""
    effects = []
    if tokens := membership.tokens.count():
        effects.append(f"{counted(tokens, 'API token')} will stop working.")
    if lists := len(_mailing_lists(membership, by)):
        mailings = counted(lists, "list of recipients,lists of recipients")
        effects.append(f"{membership.user.email} will be taken off {mailings} for alerts, digests or reports.")
    return effects


def belongings_of(team: Team) -> str:
    """What is deleted with the team, as in "2 alert targets and 1 service key"."""
    counts = {
        "alert target": team.alert_targets.count(),
        "service key": team.credentials.count(),
        "saved column layout": team.saved_layouts.count(),
        "API token": Token.objects.filter(membership__team=team).count(),
        "open invitation": sum(map(is_open, team.invitations.all())),
    }
    return listed([counted(count, noun) for noun, count in counts.items() if count])


def _mailing_lists(membership: Membership, by: User) -> list[Watch | Schedule]:
    """Only an owner's word counts: anybody can give their account the address of a client."""
    address, team = membership.user.email.casefold(), membership.team
    if not address or not managed_by(by).contains(team):
        return []
    choosers: list[Watch | Schedule] = [
        *Watch.objects.filter(domain__team=team),
        *Schedule.objects.filter(domain__team=team),
    ]
    return [chooser for chooser in choosers if address in map(str.casefold, chooser.addresses)]
