"""Invitations and password links by e-mail."""

import time

from django.conf import settings
from django.db.models import Q
from django.urls import reverse

from socialminer.accounts import invitations, resets
from socialminer.accounts.models import Team, User
from socialminer.alerts.channels import send_mail
from socialminer.alerts.messages import MessageLine, OutgoingMessage
from socialminer.alerts.models import MailServer
from socialminer.jobs.leases import Assignment
from socialminer.jobs.requests import JobRequest, request
from socialminer.web.work import MAIL_RESET

MINUTES_BETWEEN_RESETS = 15


def can_mail_links() -> bool:
    """Only with a stated address: a link built from the request's own Host could lead anywhere."""
    return bool(settings.PUBLIC_URL) and MailServer.objects.exists()


def mail_invitation(address: str, team: Team, by: User, link: str) -> None:
    text = f"{by.username} invites you to the team “{team.name}”. The link works for {invitations.LIFETIME.days} days."
    _send(address, "An invitation to Social Miner", text, link)


def request_reset(name_or_address: str) -> None:
    """However often it is asked for, an account gets one message in each quarter of an hour."""
    named = Q(username=name_or_address) | Q(email__iexact=name_or_address)
    quarter = str(int(time.time()) // (60 * MINUTES_BETWEEN_RESETS))
    for pk in User.objects.filter(named, is_active=True).exclude(email="").values_list("pk", flat=True):
        request(MAIL_RESET, JobRequest(str(pk), version=quarter, arguments={"user_id": pk}))


def mail_reset(assignment: Assignment, user_id: int) -> None:
    user = User.objects.get(pk=user_id)
    link = settings.PUBLIC_URL + reverse("reset-password", args=[resets.reset_token(user, user)])
    text = (
        f"This link sets a new password for {user.username}. It works once, for a day. If you did not ask, ignore it."
    )
    _send(user.email, "Your Social Miner password", text, link)


def _send(address: str, subject: str, text: str, link: str) -> None:
    send_mail(MailServer.objects.first(), OutgoingMessage(subject, {"": [MessageLine(text)]}, link), address)
