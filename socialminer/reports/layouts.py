"""Saved layouts, and the findings that are written for each period."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from socialminer.corpus.models import Domain
from socialminer.corpus.periods import Period
from socialminer.corpus.selection import Selection
from socialminer.errors import UserError
from socialminer.reports.design import LONGEST_FINDING, MOST_FINDINGS, SECTIONS, Design, checked_sections, checked_title
from socialminer.reports.models import Asset, Findings, Layout
from socialminer.reports.style import checked_color, checked_logo
from socialminer.reports.text import clipped, one_line


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes  # Empty removes what is there.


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
    logo: Upload | None = None,
    template: Upload | None = None,
) -> None:
    """All or nothing. A logo or template that is not given stays as it is."""
    from socialminer.reports.formats.slides.template import checked_template

    layout.title, layout.sections = checked_title(title) or layout.domain.name, list(checked_sections(sections))
    layout.accent, layout.second = checked_color(accent), checked_color(second)
    given = (("logo", logo, checked_logo), ("template", template, checked_template))
    files = [(field, one.name, one.content and check(one.content)) for field, one, check in given if one]
    with transaction.atomic():
        for field, name, content in files:
            asset = layout.domain.report_assets.create(name=clipped(name, 100), content=content) if content else None
            setattr(layout, field, asset)
        layout.save()
        remove_unused_assets(layout.domain)


def delete_layout(layout: Layout) -> None:
    """Its frozen reports stay."""
    if layout.routines.exists():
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
    findings = dict(layout.findings.filter(period=_period_key(selection)).values_list("panel", "lines"))
    return Design(layout.title, tuple(key for key in layout.sections if key in SECTIONS), findings, layout.style())


def remember_period(layout: Layout, selection: Selection) -> None:
    layout.params = selection.params()
    layout.save(update_fields=["params"])


def write_findings(layout: Layout, selection: Selection, panel: str, text: str) -> list[str]:
    """One finding to a line. The limits are what fits on a slide."""
    lines = [line for typed in text.splitlines() if (line := one_line(typed).removeprefix("- ").lstrip("• "))]
    if len(lines) > MOST_FINDINGS or any(len(line) > LONGEST_FINDING for line in lines):
        raise UserError(
            f"Not saved: a slide has room for {MOST_FINDINGS} findings of up to {LONGEST_FINDING} characters."
        )
    if not 0 < len(panel) <= 40 or not panel.isprintable():
        raise UserError("This report has no such part.")
    where: dict[str, Any] = {"layout": layout, "period": _period_key(selection), "panel": panel}
    with transaction.atomic():
        Findings.objects.update_or_create(defaults={"lines": lines}, **where)
        remember_period(layout, selection)
    return lines


def remove_unused_assets(domain: Domain) -> None:
    owners = (domain.report_layouts, domain.frozen_reports)
    used = {pk for rows in owners for pair in rows.values_list("logo", "template") for pk in pair if pk}
    Asset.objects.filter(domain=domain).exclude(pk__in=used).only("pk").delete()


def _period_key(selection: Selection) -> str:
    return f"{selection.start or ''}/{selection.end or ''}"
