"""All that a format is written from: the report, its style and the rows behind it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import Protocol

from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.text import slugify

from socialminer.corpus import export
from socialminer.corpus.selection import Selection
from socialminer.reports.design import SECTIONS, STUDIED, Design
from socialminer.reports.model import Report, map_text
from socialminer.reports.rows import Row, Rows
from socialminer.reports.sections.facts import Facts
from socialminer.reports.style import Style
from socialminer.reports.text import writable


class Contents(Protocol):
    style: Style
    made_at: datetime
    count: int  # Of the selected articles.
    columns: Sequence[str]  # Of the rows of kind "table".

    @property
    def report(self) -> Report: ...

    @property
    def name(self) -> str:
        """For its files, without an extension."""

    def rows(self, kind: str) -> Iterator[Row]:
        """`kind` is one of `rows.KINDS`."""


class LiveContents:
    """Read from the store as it is now, and only as far as a format asks."""

    def __init__(self, selection: Selection, design: Design | None = None) -> None:
        self.selection, self.design = selection, design or Design()
        self.style, self.made_at = self.design.style, timezone.now()
        self.columns: Sequence[str] = export.COLUMNS
        self._title = self.design.title or selection.domain.name
        self._facts = Facts(selection)
        self.count = self._facts.count
        self._rows = Rows(selection, self._compared)

    @cached_property
    def report(self) -> Report:
        facts, findings = self._facts, self.design.findings
        sections = (import_string(f"socialminer.reports.sections.{SECTIONS[key][1]}") for key in self.design.sections)
        panels = [replace(one, findings=findings.get(one.key, [])) for section in sections for one in section(facts)]
        start, end = (str(day) if day else None for day in (self.selection.start, self.selection.end))
        subject = self.selection.domain.name
        return map_text(Report(self._title, subject, facts.period_name, start, end, facts.count, panels), writable)

    @property
    def name(self) -> str:
        return file_stem(self._title, self._facts.period_name)

    def rows(self, kind: str) -> Iterator[Row]:
        return getattr(self._rows, kind)()

    def _compared(self) -> dict[str, Selection]:
        return self._facts.compared if self.report.panels else {}


def waits_for_study(selection: Selection, design: Design) -> bool:
    """Whether the report would take seconds, until a job that this asks for is done."""
    if set(STUDIED).isdisjoint(design.sections):
        return False
    from socialminer.reports.sections.people import study_is_pending

    return study_is_pending(selection)


def file_stem(title: str, period: str) -> str:
    return slugify(f"{title[:60]} {period.replace('–', 'to')}", allow_unicode=True)
