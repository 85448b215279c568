"""Sending what is due, and trying again what failed."""

from datetime import timedelta
from functools import lru_cache

from django.db.models import QuerySet
from django.utils import timezone

from socialminer.errors import UserError
from socialminer.jobs.leases import Assignment
from socialminer.jobs.requests import wake
from socialminer.reports.alerts.channels import send_mail, send_to_target
from socialminer.reports.alerts.letters import alert_letter, dispatch_letter
from socialminer.reports.alerts.models import Delivery, MailServer

RETRY_AFTER = tuple(timedelta(minutes=minutes) for minutes in (1, 5, 30, 120, 480))


def deliver_due(assignment: Assignment) -> None:
    due = Delivery.objects.filter(domain=assignment.domain_id, due_at__lte=timezone.now()).order_by("pk")
    letter_of = lru_cache(maxsize=1)(dispatch_letter)  # A report is written once for all its recipients.
    while delivery := due.first():
        assignment.renew()
        try:
            letter = alert_letter(delivery.alert) if delivery.alert else letter_of(delivery.dispatch)
            if delivery.target:
                send_to_target(delivery.target, letter)
            else:
                send_mail(MailServer.objects.first(), letter, delivery.address, delivery.message_id)
        except UserError as error:
            _note_failure(delivery, str(error))
        except Exception:
            _note_failure(delivery, "The message could not be written; the log has more.")
            raise
        else:
            # Recorded even if the lease was lost meanwhile: the message has gone.
            Delivery.objects.filter(pk=delivery.pk).update(due_at=None, sent_at=timezone.now(), error="")
        assignment.report(0)


def send_again(deliveries: QuerySet[Delivery]) -> None:
    deliveries.filter(sent_at=None).update(due_at=timezone.now(), failures=0)
    wake()


def _note_failure(delivery: Delivery, error: str) -> None:
    due_at = timezone.now() + RETRY_AFTER[delivery.failures] if delivery.failures < len(RETRY_AFTER) else None
    Delivery.objects.filter(pk=delivery.pk).update(due_at=due_at, failures=delivery.failures + 1, error=error)
