"""Who gets what. A message goes only to a recipient who is still chosen when it is sent."""

from functools import cache

from django.db import transaction
from django.db.models import QuerySet

from socialminer.alerts.models import Alert, Delivery, Dispatch, Schedule, Target, Watch
from socialminer.corpus.models import Domain
from socialminer.wording import counted

Recipient = str | Target  # An e-mail address, or a chat channel or webhook.
State = Delivery.State
_REMOVED = "This recipient was removed."


def recipients_of(chooser: Watch | Schedule) -> list[Recipient]:
    """Another team's target never counts."""
    return [*chooser.addresses, *chooser.targets.filter(team__domains=chooser.domain_id).order_by("name")]


def name_of(recipient: Recipient) -> str:
    return recipient.name if isinstance(recipient, Target) else recipient


def choosers_of(domain_id: int) -> list[Watch | Schedule]:
    return [*Watch.objects.filter(domain=domain_id), *Schedule.objects.filter(domain=domain_id).order_by("pk")]


def queue(recipients: list[Recipient], domain: Domain, **message: Alert | Dispatch) -> None:
    Delivery.objects.bulk_create(
        Delivery(domain=domain, target=one, target_name=one.name, **message)
        if isinstance(one, Target)
        else Delivery(domain=domain, address=one, **message)
        for one in recipients
    )


def stop(deliveries: QuerySet[Delivery], reason: str) -> None:
    """For good: not even "Try now" sends them. What was sent stays on record."""
    stopped = {"state": State.STOPPED, "due_at": None}
    handed_over = deliveries.filter(state__in=(State.SENDING, State.UNCONFIRMED))
    handed_over.update(error=f"{reason} An earlier try may have arrived.", **stopped)
    deliveries.filter(state=State.WAITING).update(error=reason, **stopped)


def stop_unwanted(domain_id: int) -> None:
    """Stop the messages whose recipient, schedule or report has gone."""
    unsent = Delivery.objects.filter(domain=domain_id).exclude(state__in=(State.SENT, State.STOPPED))
    chosen = cache(recipients_of)
    for delivery in unsent.select_related("target", "domain__watch", "dispatch__schedule"):
        dispatch, row = delivery.dispatch, unsent.filter(pk=delivery.pk)
        chooser = dispatch.schedule if dispatch else delivery.domain.watch
        if chooser is None:
            stop(row, "Its schedule was deleted.")
        elif dispatch and not dispatch.is_digest and dispatch.report_id is None:
            stop(row, "Its report was deleted.")
        elif (delivery.address or delivery.target) not in chosen(chooser):
            stop(row, _REMOVED)


@transaction.atomic
def remove_target(target: Target) -> None:
    """The record of what it was sent stays."""
    stop(target.deliveries.all(), _REMOVED)
    target.delete()


def effects_of_removing(target: Target) -> list[str]:
    """Sentences for the question that comes first."""
    uses = (
        (target.watches.count(), "The alerts of {} will no longer go there.", "domain"),
        (target.schedules.count(), "{} will no longer go there.", "daily digest"),
        (target.deliveries.filter(state=State.WAITING).count(), "{} will not be sent.", "waiting message"),
    )
    return [sentence.format(counted(count, noun)) for count, sentence, noun in uses if count]
