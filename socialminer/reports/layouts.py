"""Saved layouts, and the findings that analysts write under their panels for a period."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any, TypeVar

from django.db import transaction

from socialminer.accounts.models import User
from socialminer.corpus.models import Domain
from socialminer.corpus.select.periods import Period
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError, about_field
from socialminer.reports.design import LONGEST_FINDING, MOST_FINDINGS, SECTIONS, Design, checked_sections, checked_title
from socialminer.reports.model import Report
from socialminer.reports.models import Asset, Findings, Layout
from socialminer.reports.style import checked_color, checked_logo
from socialminer.reports.text import clipped, one_line

T = TypeVar("T")
U = TypeVar("U")

_BULLETS = re.compile("^(?:- |• ?)+")


@dataclass(frozen=True)
class AssetUpload:
    name: str
    content: bytes  # Empty removes what is there.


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


def create_layout(selection: Selection, title: str = "") -> Layout:
    domain = selection.domain
    return domain.report_layouts.create(
        title=checked_title(title) or domain.name, sections=list(SECTIONS), params=selection.params()
    )


def update_layout(
    layout: Layout,
    *,
    title: str,
    sections: Iterable[str],
    accent: str,
    second: str,
    logo: AssetUpload | None = None,
    template: AssetUpload | None = None,
) -> None:
    """All or nothing. A logo or template that is not given stays as it is."""
    from socialminer.reports.formats.slides.template import checked_template

    layout.title = _checked("title", checked_title, title) or layout.domain.name
    layout.sections = list(_checked("sections", checked_sections, sections))
    layout.accent, layout.second = _checked("accent", checked_color, accent), _checked("second", checked_color, second)
    given = (("logo", logo, checked_logo), ("template", template, checked_template))
    files = [
        (field, one.name, one.content and _checked(field, check, one.content)) for field, one, check in given if one
    ]
    with transaction.atomic():
        for field, name, content in files:
            asset = layout.domain.report_assets.create(name=clipped(name, 100), content=content) if content else None
            setattr(layout, field, asset)
        layout.save()
        remove_unused_assets(layout.domain)


def delete_layout(layout: Layout) -> None:
    """Its findings go with it. Its frozen reports stay."""
    if layout.schedules.exists():
        raise UserError("This layout is sent on a schedule; delete that schedule first.")
    with transaction.atomic():
        layout.delete()
        remove_unused_assets(layout.domain)


def find_layout(domain: Domain, title: str) -> Layout:
    layouts = list(domain.report_layouts.all())
    named = [one for one in layouts if one.title.casefold() == " ".join(title.split()).casefold()]
    if len(named) > 1:
        raise UserError(f"Several layouts are called “{title}”; give one of them another title.")
    if not named:
        known = ", ".join(f"“{one}”" for one in layouts) or "none"
        raise UserError(f"“{domain}” has no report layout called “{title}”; it has {known}.")
    return named[0]


def selection_of(layout: Layout, period: Period | None = None) -> Selection:
    """For this period, or else for the one that was last worked on."""
    selection = Selection.from_params(layout.domain, layout.params)
    return selection.but(start=period.start, end=period.end) if period else selection


def design_of(layout: Layout, selection: Selection) -> Design:
    sections = tuple(key for key in layout.sections if key in SECTIONS)
    return Design(layout.title, sections, findings_of(layout, selection), layout.style())


def remember_period(layout: Layout, selection: Selection) -> None:
    layout.params = selection.params()
    layout.save(update_fields=["params"])


def remove_unused_assets(domain: Domain) -> None:
    owners = (domain.report_layouts, domain.frozen_reports)
    used = {pk for rows in owners for pair in rows.values_list("logo", "template") for pk in pair if pk}
    Asset.objects.filter(domain=domain).exclude(pk__in=used).only("pk").delete()


def _checked(field: str, check: Callable[[T], U], value: T) -> U:
    with about_field(field):
        return check(value)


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
