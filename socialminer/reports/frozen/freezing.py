"""Freezing a report with the rows behind it, and reading it again."""

import json
import tempfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict
from datetime import timedelta
from functools import cache, cached_property
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from pydantic_core import from_json, to_json

from socialminer.accounts.models import User
from socialminer.corpus.models import Domain, Source
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError
from socialminer.reports.contents import LiveContents, batches, file_stem
from socialminer.reports.frozen.first_format import without_internals
from socialminer.reports.layouts import design_of, remove_unused_assets
from socialminer.reports.model import Report, map_text
from socialminer.reports.models import FrozenReport, FrozenRows, Layout
from socialminer.reports.progress import Progress, from_outside
from socialminer.reports.rows import KINDS, Row
from socialminer.reports.text import writable

# Of the stored document and rows. New fields with defaults need no new version; for anything else, raise it and have
# `read_document` convert what is older.
FORMAT_VERSION = 2


class FrozenContents:
    def __init__(self, frozen: FrozenReport) -> None:
        self.frozen = frozen
        self.style, self.made_at, self.count = frozen.style(), frozen.created_at, frozen.count
        self.columns: Sequence[str] = frozen.columns

    @cached_property
    def report(self) -> Report:
        return map_text(read_document(self.frozen), writable)

    @property
    def name(self) -> str:
        return file_stem(self.frozen.title, self.frozen.period)

    def rows(self, kind: str) -> Iterator[Row]:
        for pk in self.frozen.chunks.filter(kind=kind).order_by("pk").values_list("pk", flat=True):
            yield from unpacked(FrozenRows.objects.get(pk=pk).content)

    def held_still(self, *, rows_only: bool = False) -> AbstractContextManager[None]:
        return nullcontext()


class ClientContents(FrozenContents):
    """What a share link or a mail may show."""

    @cached_property
    def report(self) -> Report:
        report = super().report
        if not self.frozen.may_hold_internals:
            return report
        public = self.frozen.domain.sources.exclude(kind=Source.FILE).values_list("name", flat=True)
        return without_internals(report, list(public))


def frozen_reports(domain: Domain) -> QuerySet[FrozenReport]:
    """Newest first."""
    return domain.frozen_reports.filter(complete=True).defer("document")


def freeze(
    selection: Selection,
    layout: Layout | None = None,
    *,
    by: User | None = None,
    key: str = "",
    progress: Progress = lambda done, total: None,
    guard: Callable[[], AbstractContextManager[Any]] = transaction.atomic,
) -> FrozenReport:
    """Takes seconds, so call it from a job, with the assignment's `report` and `publishing`.

    A job that is repeated gets the same report again if it gives the same `key`.
    """
    reports = selection.domain.frozen_reports
    if key and (earlier := reports.filter(key=key, complete=True).first()):
        return earlier
    reports.filter(complete=False, created_at__lt=timezone.now() - timedelta(days=1)).delete()
    contents = LiveContents(selection, design_of(layout, selection) if layout else None)
    with tempfile.TemporaryFile() as spool:
        with from_outside(progress) as report, contents.held_still():
            frozen, sizes = _unsaved(contents, layout, by, key), []
            for done, kind in enumerate(KINDS):
                for rows in batches(contents, kind):
                    sizes.append((kind, spool.write(packed(rows))))
                    report(done, len(KINDS))
        spool.seek(0)
        frozen.save()
        try:
            for kind, size in sizes:
                with guard():
                    frozen.chunks.create(kind=kind, content=spool.read(size))
            with guard():
                frozen.complete = True
                frozen.save(update_fields=["complete"])
        except BaseException:
            frozen.delete()
            raise
    return frozen


def delete_frozen(frozen: FrozenReport) -> None:
    """Its share links end with it."""
    with transaction.atomic():
        frozen.delete()
        remove_unused_assets(frozen.domain)


def read_document(frozen: FrozenReport) -> Report:
    if frozen.format_version > FORMAT_VERSION:
        raise UserError("This report was frozen by a newer Social Miner; upgrade this one to open it.")
    return _report_reader().validate_json(frozen.document)


def as_document(report: Report) -> str:
    return json.dumps(asdict(report), ensure_ascii=False)


def packed(rows: list[Row]) -> bytes:
    return zlib.compress(to_json(rows), 1)


def unpacked(content: bytes | memoryview) -> list[Row]:
    return from_json(zlib.decompress(content))


@cache
def _report_reader() -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(Report)


def _unsaved(contents: LiveContents, layout: Layout | None, by: User | None, key: str) -> FrozenReport:
    report, domain = contents.report, contents.selection.domain
    style = {name: getattr(layout, name) for name in ("accent", "second", "logo_id", "template_id")} if layout else {}
    return FrozenReport(
        domain=domain,
        key=key,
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
