"""What analysts write under a report's panels. It belongs to a layout and a period."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db import transaction

from socialminer.accounts.models import User
from socialminer.corpus.models import Domain
from socialminer.corpus.selection import Selection
from socialminer.errors import UserError
from socialminer.reports.design import LONGEST_FINDING, MOST_FINDINGS, SECTIONS, Design
from socialminer.reports.model import Report
from socialminer.reports.models import Findings, Layout
from socialminer.reports.text import one_line

_BULLETS = re.compile("^(?:- |• ?)+")


class FindingsChanged(UserError):
    """Somebody wrote in the box after the sender last saw it."""

    def __init__(self, stored: Findings) -> None:
        super().__init__(f"Not saved: {stored.written_by or 'somebody'} wrote here in the meantime.")
        self.lines: list[str] = stored.lines


@dataclass(frozen=True)
class SetAside:
    """Findings whose panel is not in the report at present."""

    key: str
    section: str
    findings: list[str]


def findings_of(layout: Layout, selection: Selection) -> dict[str, list[str]]:
    """By panel key."""
    stored = layout.findings.filter(period=_period_key(selection)).order_by("pk")
    return {panel: lines for panel, lines in stored.values_list("panel", "lines") if lines}


def write_findings(
    layout: Layout, selection: Selection, panel: str, text: str, by: User | None = None, seen: Collection[str] = ()
) -> list[str]:
    """One finding to a line. If `seen` is given, stored findings are replaced only if they are one of those texts."""
    if not 0 < len(panel) <= 40 or not panel.isprintable():
        raise UserError("This report has no such part.")
    lines = _lines(text)
    if len(lines) > MOST_FINDINGS or any(len(line) > LONGEST_FINDING for line in lines):
        raise UserError(
            f"Not saved: a slide has room for {MOST_FINDINGS} findings of up to {LONGEST_FINDING} characters."
        )
    where: dict[str, Any] = {"layout": layout, "period": _period_key(selection), "panel": panel}
    with transaction.atomic():
        Layout.objects.select_for_update().filter(pk=layout.pk).first()  # One writer at a time.
        stored = Findings.objects.filter(**where).first()
        if seen and stored and stored.lines not in ([], lines, *map(_lines, seen)):
            raise FindingsChanged(stored)
        Findings.objects.update_or_create(defaults={"lines": lines, "written_by": by}, **where)
    return lines


def set_aside(domain: Domain, design: Design, report: Report) -> list[SetAside]:
    shown = {panel.key for panel in report.panels}
    return [SetAside(key, _part_name(domain, key), lines) for key, lines in design.findings.items() if key not in shown]


def periods_with_findings(layout: Layout) -> dict[Selection, int]:
    """How many findings each has, latest first."""
    counts: dict[Selection, int] = {}
    for key, lines in layout.findings.order_by("-period").values_list("period", "lines"):
        start, end = (date.fromisoformat(day) if day else None for day in key.split("/"))
        if lines:
            period = Selection(layout.domain, start, end)
            counts[period] = counts.get(period, 0) + len(lines)
    return counts


def count_findings(report: Report) -> int:
    return sum(len(panel.findings) for panel in report.panels)


def _lines(text: str) -> list[str]:
    return [line for typed in text.splitlines() if (line := _BULLETS.sub("", one_line(typed)))]


def _part_name(domain: Domain, key: str) -> str:
    name, _, number = key.partition("-")
    if name == "story":
        story = domain.stories.filter(pk=number).first() if number.isdecimal() and len(number) < 18 else None
        return f"The story “{story}”" if story else "A story that no longer exists"
    section = "praise" if name == "voices" else name
    return SECTIONS[section][0] if section in SECTIONS else key


def _period_key(selection: Selection) -> str:
    return f"{selection.start or ''}/{selection.end or ''}"
