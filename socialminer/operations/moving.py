"""Moving a domain to another team, after which nothing of it reaches those whom the old team chose."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from socialminer.accounts.models import Activity, Team, User
from socialminer.corpus.domains import update_domain
from socialminer.corpus.models import Domain
from socialminer.jobs.models import Job
from socialminer.jobs.requests import interrupt
from socialminer.monitoring.models import Track
from socialminer.reports.alerts.models import Delivery, Schedule
from socialminer.reports.alerts.recipients import choosers_of, name_of, recipients_of, stop
from socialminer.reports.alerts.work import KINDS as SENDING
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
