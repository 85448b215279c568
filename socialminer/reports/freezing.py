"""Freezing a report with the rows behind it, and reading it again."""

import json
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict
from datetime import timedelta
from functools import cache, cached_property
from typing import Any

from django.db import transaction
from django.db.models import Count, Max, QuerySet
from django.utils import timezone

from socialminer.accounts.models import User
from socialminer.corpus.bulk import chunks
from socialminer.corpus.models import Domain
from socialminer.corpus.selection import Selection
from socialminer.errors import UserError
from socialminer.reports.contents import LiveContents, file_stem
from socialminer.reports.layouts import design_of, remove_unused_assets
from socialminer.reports.model import Report
from socialminer.reports.models import FrozenReport, FrozenRows, Layout
from socialminer.reports.rows import KINDS, Row

# Of the stored document and rows. New fields with defaults need no new version; for anything else, raise it and have
# `read_document` convert what is older.
FORMAT_VERSION = 1
_CHUNK_ROWS = 2000


class ChangedMeanwhile(Exception):
    """The articles changed while they were being read, so figures and rows might disagree. A job tries again."""


class FrozenContents:
    def __init__(self, frozen: FrozenReport) -> None:
        self.frozen = frozen
        self.style, self.made_at, self.count = frozen.style(), frozen.created_at, frozen.count
        self.columns: Sequence[str] = frozen.columns

    @cached_property
    def report(self) -> Report:
        return read_document(self.frozen)

    @property
    def name(self) -> str:
        return file_stem(self.frozen.title, self.frozen.period)

    def rows(self, kind: str) -> Iterator[Row]:
        for pk in self.frozen.chunks.filter(kind=kind).order_by("pk").values_list("pk", flat=True):
            yield from unpacked(FrozenRows.objects.get(pk=pk).content)


def frozen_reports(domain: Domain) -> QuerySet[FrozenReport]:
    """Newest first."""
    return domain.frozen_reports.filter(complete=True).defer("document")


def freeze(
    selection: Selection,
    layout: Layout | None = None,
    *,
    by: User | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    guard: Callable[[], AbstractContextManager[Any]] = transaction.atomic,
) -> FrozenReport:
    """Takes seconds, so call it from a job, with the assignment's `report` and `publishing`."""
    domain = selection.domain
    domain.frozen_reports.filter(complete=False, created_at__lt=timezone.now() - timedelta(days=1)).delete()
    frozen = None
    try:
        with unchanging(selection):
            contents = LiveContents(selection, design_of(layout, selection) if layout else None)
            frozen = _begin(contents, layout, by)
            for done, kind in enumerate(KINDS):
                for rows in chunks(contents.rows(kind), _CHUNK_ROWS):
                    frozen.chunks.create(kind=kind, content=packed(rows))
                    progress(done, len(KINDS))
        with guard():
            frozen.complete = True
            frozen.save(update_fields=["complete"])
    except BaseException:
        if frozen and frozen.pk:
            frozen.delete()
        raise
    return frozen


def delete_frozen(frozen: FrozenReport) -> None:
    """Its share links end with it."""
    with transaction.atomic():
        frozen.delete()
        remove_unused_assets(frozen.domain)


@contextmanager
def unchanging(selection: Selection) -> Iterator[None]:
    """Checked afterwards, because a transaction of this length would hold up every writer."""

    def state() -> set[tuple[Any, ...]]:
        groups = selection.articles().order_by().values_list("story", "sentiment")
        return set(groups.annotate(Count("pk"), Max("revision")))

    before = state()
    yield
    if state() != before:
        raise ChangedMeanwhile


def read_document(frozen: FrozenReport) -> Report:
    if frozen.format_version > FORMAT_VERSION:
        raise UserError("This report was frozen by a newer Social Miner; upgrade this one to open it.")
    return _report_reader().validate_json(frozen.document)


def as_document(report: Report) -> str:
    return json.dumps(asdict(report), ensure_ascii=False)


def packed(rows: list[Row]) -> bytes:
    return zlib.compress(json.dumps(rows, separators=(",", ":")).encode(), 3)


def unpacked(content: bytes | memoryview) -> list[Row]:
    return json.loads(zlib.decompress(content))


@cache
def _report_reader() -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(Report)


def _begin(contents: LiveContents, layout: Layout | None, by: User | None) -> FrozenReport:
    report, domain = contents.report, contents.selection.domain
    style = {name: getattr(layout, name) for name in ("accent", "second", "logo_id", "template_id")} if layout else {}
    return domain.frozen_reports.create(
        layout=layout,
        title=report.title,
        period=report.period,
        count=report.count,
        query_version=domain.query.number if domain.query else None,
        format_version=FORMAT_VERSION,
        document=as_document(report),
        columns=list(contents.columns),
        created_by=by,
        **style,
    )
