"""Sending one letter, by mail or through Apprise. A failure is a UserError that holds no secret."""

import logging
import smtplib
import ssl
from email.utils import formataddr
from uuid import UUID, uuid4

from django.core.mail import EmailMultiAlternatives
from django.core.mail.backends.smtp import EmailBackend
from django.template.loader import render_to_string
from django.utils.text import Truncator

from socialminer.errors import UserError
from socialminer.reports.alerts.letters import Letter, Line
from socialminer.reports.alerts.models import MailServer, Target

TIMEOUT_SECONDS = 20
TRIAL = Letter("A test from Social Miner", {"": [Line("If you can read this, messages arrive.")]})

# Chat services read markup in any text: <!channel> and @everyone call a whole room, and [a](b) hides an address.
_INERT = str.maketrans({"<": "‹", ">": "›", "@": "@\u200b", "[": "(", "]": ")"})
_RAW_SCHEMES = ("json", "form", "xml")


def send_mail(server: MailServer | None, letter: Letter, address: str, message_id: UUID | None = None) -> None:
    if server is None:
        raise UserError("Mail is not set up. An administrator can do that under Mail.")
    backend = EmailBackend(
        host=server.host,
        port=server.port,
        username=server.username,
        password=server.password,
        use_tls=server.security == MailServer.Security.STARTTLS,
        use_ssl=server.security == MailServer.Security.TLS,
        timeout=TIMEOUT_SECONDS,
    )
    headers = {"Message-ID": f"<{message_id or uuid4()}@socialminer>", "Auto-Submitted": "auto-generated"}
    sender = formataddr(("Social Miner", server.sender))
    mail = EmailMultiAlternatives(
        _one_line(letter.subject), letter.text, sender, [address], connection=backend, headers=headers
    )
    mail.attach_alternative(render_to_string("mail/letter.html", {"letter": letter}), "text/html")
    for attachment in letter.attachments:
        mail.attach(*attachment)
    try:
        mail.send()
    except (OSError, UnicodeError) as error:
        raise UserError(_mail_problem(error, server)) from error


def send_to_target(target: Target, letter: Letter) -> None:
    import apprise

    title, body = _one_line(letter.subject), letter.text
    if not target.url.lower().startswith(_RAW_SCHEMES):
        title, body = title.translate(_INERT), body.translate(_INERT)
    logging.getLogger("apprise").disabled = True  # It quotes addresses and replies.
    if not apprise.Apprise(target.url).notify(body, title, body_format=apprise.NotifyFormat.TEXT):
        raise UserError(f"{target.service} did not take the message. Check the target's address.")


def service_of(url: str) -> str:
    """The name of the service that an Apprise address, or a webhook's own, belongs to."""
    import apprise

    logging.getLogger("apprise").disabled = True
    found = apprise.Apprise(url)
    if len(found) != 1:
        raise UserError("That is not one address that Apprise knows. A plain webhook begins with jsons://.")
    return str(found[0].service_name)


def _one_line(text: str) -> str:
    return Truncator(" ".join(text.split())).chars(200)


def _mail_problem(error: Exception, server: MailServer) -> str:
    match error:
        case smtplib.SMTPAuthenticationError():
            return "The mail server refused the user name or password."
        case smtplib.SMTPRecipientsRefused():
            return "The mail server refused this recipient."
        case smtplib.SMTPResponseException():
            return f"The mail server refused the message, with code {error.smtp_code}."
        case ssl.SSLCertVerificationError():
            return f"The certificate of {server.host} is not trusted."
        case smtplib.SMTPException() | ssl.SSLError():
            return f"{server.host} does not talk mail in the chosen way. Check the port and the encryption."
    return f"The mail server {server.host} cannot be reached on port {server.port}."
