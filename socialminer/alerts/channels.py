"""Sending one message, by mail or through Apprise. A failure is a UserError that holds no secret."""

import logging
import re
import smtplib
import ssl
from dataclasses import replace
from email.utils import formataddr
from typing import Any
from urllib.parse import quote
from uuid import UUID, uuid4

from django.core.mail import EmailMultiAlternatives
from django.core.mail.backends.smtp import EmailBackend
from django.template.loader import render_to_string
from django.utils.text import Truncator

from socialminer.alerts.messages import MessageLine, OutgoingMessage
from socialminer.alerts.models import WEBHOOKS, MailServer, Target
from socialminer.errors import UserError

TIMEOUT_SECONDS = 20
TRIAL = OutgoingMessage("A test from Social Miner", {"": [MessageLine("If you can read this, messages arrive.")]})

_TLS_PORT = 465

# Chat services read markup in any text: <!channel> and @everyone call a whole room, and [a](b) hides an address.
_INERT = str.maketrans({"<": "‹", ">": "›", "@": "@\u200b", "[": "(", "]": ")"})
# An address keeps its other @ signs, which name accounts on Mastodon and Medium.
_CALL = re.compile(r"@(?=everyone|here|channel|all|room)", re.IGNORECASE)
# Each match ends with the character that Markdown would act on.
_MARKUP = re.compile(r"[\\`*_~]|^[-+#]|^\d+[.)](?= )|&(?=#?\w+;)")


class Unreachable(UserError):
    """Nothing was handed over, and no other message would get through just now."""


class Unconfirmed(UserError):
    """The message was handed over and no answer came. It may have arrived, so another try may repeat it."""


class _Session(smtplib.SMTP):
    def data(self, msg: Any) -> tuple[int, bytes]:
        try:
            return super().data(msg)
        except smtplib.SMTPServerDisconnected as error:
            raise Unconfirmed("The mail server took the message, but did not confirm it.") from error


class _TLSSession(_Session, smtplib.SMTP_SSL):
    pass


class _Backend(EmailBackend):
    @property
    def connection_class(self) -> type[smtplib.SMTP]:
        return _TLSSession if self.use_ssl else _Session


def send_mail(
    server: MailServer | None, message: OutgoingMessage, address: str, message_id: UUID | None = None
) -> None:
    if server is None:
        raise UserError("Mail is not set up. An administrator can do that under Mail.")
    backend = _Backend(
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
        _one_line(message.subject), message.text, sender, [address], connection=backend, headers=headers
    )
    mail.attach_alternative(render_to_string("mail/message.html", {"message": message}), "text/html")
    for attachment in message.attachments:
        mail.attach(*attachment)
    try:
        mail.send()
    except (OSError, UnicodeError) as error:
        raise _mail_problem(error, server) from error


def send_to_target(target: Target, message: OutgoingMessage, message_id: UUID | None = None) -> None:
    from apprise import AppriseResultStatus, NotifyFormat

    sender = _sender(target.url)
    service, title = sender[0], _one_line(message.subject)
    if service.service_name in WEBHOOKS:
        body, body_format = message.text, NotifyFormat.TEXT
        _identify(service, str(message_id or uuid4()))
    elif service.resolve_format() == NotifyFormat.MARKDOWN:
        title, body, body_format = inert(title), as_markdown(message), NotifyFormat.MARKDOWN
    else:
        title, body, body_format = inert(title), as_text(message), NotifyFormat.TEXT
    # Connecting gives up before the deadline and reading after it, so a timeout means that the message went out.
    deadline = max(TIMEOUT_SECONDS, service.socket_read_timeout)
    service.socket_connect_timeout, service.socket_read_timeout = deadline / 4, deadline + 1
    with sender.notify(body, title, body_format=body_format, timeout=deadline) as result:
        if result.status == AppriseResultStatus.TIMEOUT:
            raise Unconfirmed(f"{target.name} took the message, but did not answer within {deadline:g} seconds.")
        if not result:
            raise _target_problem(" ".join(entry.message for entry in result.logs()), target)


def service_of(url: str) -> str:
    """The name of the service that an Apprise address, or a webhook's own, belongs to."""
    return str(_sender(url)[0].service_name)


def _sender(url: str) -> Any:
    import apprise

    logging.getLogger("apprise").propagate = False  # It quotes addresses and replies.
    asset = apprise.AppriseAsset(app_id="Social Miner", image_url_mask="", image_url_logo="", service_timeout=0)
    sender = apprise.Apprise(url, asset=asset)
    if len(sender) != 1:
        raise UserError("That is not one address that Apprise knows. A plain webhook begins with jsons://.")
    return sender


def _identify(webhook: Any, message_id: str) -> None:
    webhook.headers.setdefault("Idempotency-Key", message_id)
    if webhook.service_name != "XML":  # Its schema allows no further element.
        webhook.payload_extras.setdefault("id", message_id)


def _one_line(text: str) -> str:
    return Truncator(" ".join(text.split())).chars(200)


def _target_problem(log: str, target: Target) -> UserError:
    """Apprise gives the cause in its log alone."""
    if status := re.search(r"error=(\d{3})\b", log):
        advice = " Check its address." if status[1] in ("401", "403", "404", "410") else ""
        return UserError(f"{target.name} refused the message, with status {status[1]}.{advice}")
    if "connection error" in log.lower():
        return Unreachable(f"{target.name} cannot be reached.")
    return UserError(f"{target.name} did not take the message.")


def _mail_problem(error: Exception, server: MailServer) -> UserError:
    # smtplib reports a reply that never came as a closed connection.
    if isinstance(error, TimeoutError) or isinstance(error.__context__, TimeoutError):
        waits_for_tls = server.port == _TLS_PORT and server.security != MailServer.Security.TLS
        advice = f" Port {_TLS_PORT} usually needs the encryption TLS." if waits_for_tls else ""
        return Unreachable(f"The mail server {server.host} did not answer within {TIMEOUT_SECONDS} seconds.{advice}")
    match error:
        case smtplib.SMTPAuthenticationError():
            return UserError("The mail server refused the user name or password.")
        case smtplib.SMTPRecipientsRefused():
            return UserError("The mail server refused this recipient.")
        case smtplib.SMTPResponseException():
            return UserError(f"The mail server refused the message, with code {error.smtp_code}.")
        case ssl.SSLCertVerificationError():
            return UserError(f"The certificate of {server.host} is not trusted.")
        case smtplib.SMTPServerDisconnected():
            return UserError(f"The mail server {server.host} closed the connection.")
        case smtplib.SMTPException() | ssl.SSLError():
            return UserError(f"{server.host} does not talk mail in the chosen way. Check the port and the encryption.")
    return Unreachable(f"The mail server {server.host} cannot be reached on port {server.port}.")


def inert(text: str) -> str:
    return " ".join(text.split()).translate(_INERT)


def as_text(message: OutgoingMessage) -> str:
    sections = {
        heading: [MessageLine(inert(line.text), inert(line.note), _address(line.url)) for line in lines]
        for heading, lines in message.sections.items()
    }
    return replace(message, sections=sections, link=_address(message.link)).text


def as_markdown(message: OutgoingMessage) -> str:
    """Only bold, lists and links, which is what Teams shows."""
    parts = []
    for heading, lines in message.sections.items():
        if heading and lines:
            parts += [f"**{heading}**", "\n".join(f"- {_line(line)}" for line in lines)]
        else:
            parts += map(_line, lines)
    if message.link:
        parts.append(_line(MessageLine("Open in Social Miner", url=message.link)))
    return "\n\n".join(parts)


def _line(line: MessageLine) -> str:
    text = f"[{_escaped(line.text)}]({_address(line.url)})" if line.url else _escaped(line.text)
    return f"{text} · {_escaped(line.note)}" if line.note else text


def _escaped(text: str) -> str:
    return _MARKUP.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", inert(text))


def _address(url: str) -> str:
    return _CALL.sub("%40", quote(url, safe="%/:?#@!$&'+,;="))
