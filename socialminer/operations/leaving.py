"""What goes when somebody leaves a team, or when the team itself is deleted."""

from django.db import transaction

from socialminer.accounts.invitations import is_open
from socialminer.accounts.models import Membership, Team, Token, User
from socialminer.accounts.teams import managed_by, remove_member
from socialminer.reports.alerts.models import Schedule, Watch
from socialminer.reports.alerts.recipients import stop_unwanted
from socialminer.wording import counted, listed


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
