"""Saved layouts."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from django.db import transaction

from socialminer.corpus.models import Domain
from socialminer.corpus.periods import Period
from socialminer.corpus.selection import Selection
from socialminer.errors import UserError, about_field
from socialminer.reports.design import SECTIONS, Design, checked_sections, checked_title
from socialminer.reports.findings import findings_of
from socialminer.reports.models import Asset, Layout
from socialminer.reports.style import checked_color, checked_logo
from socialminer.reports.text import clipped

T = TypeVar("T")
U = TypeVar("U")


@dataclass(frozen=True)
class AssetUpload:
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
