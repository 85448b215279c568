"""All that a format is written from: the report, its style and the rows behind it."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import Protocol

from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.text import slugify

from socialminer.analysis.conversations.scope import Scope
from socialminer.analysis.conversations.work import request_study
from socialminer.corpus.db import chunks, snapshot
from socialminer.corpus.select import export
from socialminer.corpus.select.request_cache import request_cache
from socialminer.corpus.select.selection import Selection
from socialminer.jobs.models import Job
from socialminer.reports.design import SECTIONS, Design
from socialminer.reports.model import Report, map_text
from socialminer.reports.rows import Row, Rows
from socialminer.reports.sections.facts import Facts, has_authors
from socialminer.reports.style import Style
from socialminer.reports.text import writable


class Contents(Protocol):
    style: Style
    made_at: datetime
    columns: Sequence[str]  # Of the rows of kind "table".

    @property
    def report(self) -> Report: ...

    @property
    def count(self) -> int:
        """Of the selected articles."""

    @property
    def name(self) -> str:
        """For its files, without an extension."""

    def rows(self, kind: str) -> Iterator[Row]:
        """`kind` is one of `rows.KINDS`."""

    def held_still(self, *, rows_only: bool = False) -> AbstractContextManager[None]:
        """Whatever is read inside agrees, although collection and analysis go on."""


class LiveContents:
    """Read from the store as it is now, and only as far as a format asks."""

    def __init__(self, selection: Selection, design: Design | None = None) -> None:
        self.selection, self.design = selection, design or Design()
        self.style, self.made_at = self.design.style, timezone.now()
        self.columns: Sequence[str] = export.COLUMNS
        self._title = self.design.title or selection.domain.name
        self._facts = Facts(selection, self.design)
        self._rows = Rows(selection)

    @cached_property
    def report(self) -> Report:
        facts, findings = self._facts, self.design.findings
        sections = (import_string(f"socialminer.reports.sections.{SECTIONS[key][1]}") for key in self.design.sections)
        with request_cache():
            panels = [one for section in sections for one in section(facts)]
        panels = [replace(one, findings=findings.get(one.key, [])) for one in panels]
        start, end = (str(day) if day else None for day in (self.selection.start, self.selection.end))
        domain = self.selection.domain
        report = Report(self._title, domain.name, facts.period_name, start, end, facts.count, panels, domain.is_example)
        return map_text(report, writable)

    @property
    def name(self) -> str:
        return file_stem(self._title, self._facts.period_name)

    def rows(self, kind: str) -> Iterator[Row]:
        return self._rows.compared(self._facts.compared) if kind == "compared" else getattr(self._rows, kind)()

    @cached_property
    def count(self) -> int:
        return self.selection.count()  # Not the report's own, which is read later, with its rows.

    @contextmanager
    def held_still(self, *, rows_only: bool = False) -> Iterator[None]:
        if self.design.needs_study and not rows_only:
            _ = self._facts.leaders  # Read beforehand, since it may write.
        with snapshot():
            self.selection.domain.refresh_from_db()  # The query that is named must be the one that was counted by.
            yield


def batches(contents: Contents, kind: str) -> Iterator[list[Row]]:
    """Few enough rows to hold at once. One run lists all the articles of its window."""
    return chunks(contents.rows(kind), 4 if kind == "runs" else 2000)


def waits_for_study(selection: Selection, design: Design) -> bool:
    """Whether the report would take seconds, until a job that this asks for is done."""
    is_needed = design.needs_study and has_authors(selection)
    return is_needed and request_study(Scope(selection)).state in Job.UNFINISHED


def file_stem(title: str, period: str) -> str:
    return slugify(f"{title[:60]} {period.replace('–', 'to')}", allow_unicode=True)
