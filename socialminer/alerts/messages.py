"""What a message says, apart from how it travels."""

import io
from dataclasses import dataclass, field

from django.conf import settings

from socialminer.alerts.models import Alert, Dispatch
from socialminer.alerts.watching import watch_of
from socialminer.analysis.stories.listing import stories_in
from socialminer.analysis.topics.reading_lists import reading_list_of
from socialminer.analysis.volume.peaks import peaks_in
from socialminer.analysis.volume.timeline import TimeBar, bar_on
from socialminer.corpus.models import Domain
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError
from socialminer.monitoring.health import health_of
from socialminer.reports.formats.registry import format_named
from socialminer.reports.frozen.freezing import ClientContents
from socialminer.reports.models import FrozenReport
from socialminer.wording import counted, day, web_address

DIGEST_STORIES, DIGEST_ARTICLES = 5, 5


@dataclass(frozen=True)
class MessageLine:
    text: str
    note: str = ""
    url: str = ""


@dataclass(frozen=True)
class OutgoingMessage:
    subject: str
    sections: dict[str, list[MessageLine]]  # By heading; the first may have none.
    link: str = ""
    attachments: list[tuple[str, bytes, str]] = field(default_factory=list)  # Name, content, type.

    @property
    def text(self) -> str:
        parts = [
            "\n".join(filter(None, [heading.upper(), *map(_plain, lines)]))
            for heading, lines in self.sections.items()
            if lines
        ]
        return "\n\n".join(filter(None, [*parts, self.link]))


def alert_message(alert: Alert) -> OutgoingMessage:
    lines = [MessageLine(text) for text in alert.lines or [alert.title]]
    return OutgoingMessage(
        f"{alert.domain.name} · {alert.title}", {"": lines}, _link(alert.domain, f"alerts/{alert.pk}/")
    )


def dispatch_message(dispatch: Dispatch) -> OutgoingMessage:
    if dispatch.is_digest:
        return _digest(Selection(dispatch.domain, dispatch.start, dispatch.end))
    if not (dispatch.report and dispatch.schedule):
        raise UserError("Its report or its schedule has been deleted.")
    return _report_message(dispatch.report, dispatch.schedule.attachment)


def _report_message(frozen: FrozenReport, format_name: str) -> OutgoingMessage:
    """It has no link: a client has no account."""
    contents, chosen, file = ClientContents(frozen), format_named(format_name), io.BytesIO()
    chosen.write(contents, file)
    line = MessageLine(
        f"Attached is the report “{frozen.title}” for {frozen.period}, on {counted(frozen.count, 'mention')}."
    )
    attachment = (f"{contents.name}.{chosen.name}", file.getvalue(), chosen.content_type)
    return OutgoingMessage(str(frozen), {"": [line]}, attachments=[attachment])


def _digest(selection: Selection) -> OutgoingMessage:
    assert selection.start
    domain, level = selection.domain, bar_on(selection, selection.start)
    health = health_of([domain]).get(domain.pk)
    opening = [_volume(level), *(f"A peak: {peak.sentence}" for peak in peaks_in(selection))]
    stories = [
        MessageLine(one.story.name, f"{counted(one.count, 'mention')}, {one.state}")
        for one in stories_in(selection, limit=DIGEST_STORIES)
    ]
    reading = [
        MessageLine(article.headline, str(article.outlet or article.author or ""), web_address(article.url))
        for article in (entry.article for entry in reading_list_of(selection)[:DIGEST_ARTICLES])
    ]
    sections = {
        "": list(map(MessageLine, opening)),
        "Collection": list(map(MessageLine, health.trouble if health else [])),
        "Stories": stories,
        "To read": reading,
    }
    return OutgoingMessage(
        f"{domain.name} · {day(level.start)}", sections, _link(domain, f"explore/?{selection.query_string()}")
    )


def _volume(level: TimeBar) -> str:
    weekday = f"{level.start:%A}"
    if level.count is None:
        return f"Nothing was collected on {weekday}, so this says nothing of what was published."
    usual = "" if level.usual is None else f"; a usual {weekday} has {level.usual:,.0f}"
    return f"{weekday} had {'at least ' if level.capped else ''}{counted(level.count, 'mention')}{usual}."


def _link(domain: Domain, path: str) -> str:
    server = settings.PUBLIC_URL or watch_of(domain).server
    return f"{server}/d/{domain.slug}/{path}" if server else ""


def _plain(line: MessageLine) -> str:
    return line.text + (f" ({line.note})" if line.note else "") + (f"\n  {line.url}" if line.url else "")
