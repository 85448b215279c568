"""Sending what is due, once, and trying again what certainly did not arrive."""

from datetime import timedelta
from functools import lru_cache

from django.db.models import QuerySet
from django.utils import timezone

from socialminer.alerts.channels import Unconfirmed, Unreachable, send_mail, send_to_target
from socialminer.alerts.messages import OutgoingMessage, alert_message, dispatch_message
from socialminer.alerts.models import Delivery, MailServer
from socialminer.alerts.recipients import stop_unwanted
from socialminer.alerts.work import due_deliveries
from socialminer.errors import UserError
from socialminer.jobs.leases import Assignment
from socialminer.jobs.requests import wake

RETRY_AFTER = tuple(timedelta(minutes=minutes) for minutes in (1, 5, 30, 120, 480))
# Longer than any sending takes. A message that is still held after this was left by a worker that died.
HELD_FOR = timedelta(minutes=10)

State = Delivery.State


def deliver_due(assignment: Assignment) -> None:
    due = due_deliveries().filter(domain=assignment.domain_id).order_by("pk")
    message_of = lru_cache(maxsize=1)(dispatch_message)  # A report is written once for all its recipients.
    stop_unwanted(assignment.domain_id)
    while delivery := due.first():
        try:
            message = alert_message(delivery.alert) if delivery.alert else message_of(delivery.dispatch)
        except UserError as error:
            _note_failure(delivery, str(error))
        except Exception:
            _note_failure(delivery, "The message could not be written; the log has more.")
            raise
        else:
            if _hold(assignment, delivery):
                _send(delivery, message)
        assignment.report(0)


def send_again(deliveries: QuerySet[Delivery]) -> int:
    """Says how many will be tried. One that is on its way, sent or stopped is not."""
    tried = deliveries.filter(state__in=(State.WAITING, State.UNCONFIRMED))
    count = tried.update(state=State.WAITING, due_at=timezone.now(), failures=0, error="")
    wake()
    return count


def _hold(assignment: Assignment, delivery: Delivery) -> bool:
    """Keeps every other worker off it. An erasure or a move ends the lease, so an older message stays unsent."""
    until = timezone.now() + HELD_FOR
    with assignment.publishing():
        is_ours = _as_read(delivery).update(state=State.SENDING, due_at=until, error="") == 1
    delivery.state, delivery.due_at = State.SENDING, until
    return is_ours


def _send(delivery: Delivery, message: OutgoingMessage) -> None:
    """The outcome is recorded even if the lease was lost meanwhile."""
    try:
        if delivery.target:
            send_to_target(delivery.target, message, delivery.message_id)
        else:
            send_mail(MailServer.objects.first(), message, delivery.address, delivery.message_id)
    except Unconfirmed as error:
        _as_read(delivery).update(state=State.UNCONFIRMED, due_at=None, error=str(error))
    except Unreachable as error:
        # Each of the others would wait as long for it, and hold up the messages that can go.
        same_way = due_deliveries().filter(domain=delivery.domain_id, target=delivery.target)
        for one in (delivery, *same_way):
            _note_failure(one, str(error))
    except UserError as error:
        _note_failure(delivery, str(error))
    except Exception:
        _note_failure(delivery, "The message could not be sent; the log has more.")
        raise
    else:
        Delivery.objects.filter(pk=delivery.pk).update(state=State.SENT, due_at=None, sent_at=timezone.now(), error="")


def _note_failure(delivery: Delivery, error: str) -> None:
    due_at = timezone.now() + RETRY_AFTER[delivery.failures] if delivery.failures < len(RETRY_AFTER) else None
    _as_read(delivery).update(state=State.WAITING, due_at=due_at, failures=delivery.failures + 1, error=error)


def _as_read(delivery: Delivery) -> QuerySet[Delivery]:
    """Its row, unless somebody has sent, stopped or taken it since."""
    return Delivery.objects.filter(pk=delivery.pk, state=delivery.state, due_at=delivery.due_at)
