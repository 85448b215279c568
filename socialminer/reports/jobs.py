"""The jobs that write and freeze reports."""

from collections.abc import Iterator
from typing import Any

from socialminer.accounts.models import User
from socialminer.corpus.models import Domain
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError
from socialminer.files import whole_file
from socialminer.jobs.leases import Assignment
from socialminer.reports.contents import Contents, LiveContents
from socialminer.reports.downloads import path_of
from socialminer.reports.formats.registry import FORMATS
from socialminer.reports.frozen.freezing import FrozenContents, freeze, frozen_reports
from socialminer.reports.layouts import design_of
from socialminer.reports.models import Layout
from socialminer.reports.progress import Progress, from_outside
from socialminer.reports.rows import Row


def render(
    assignment: Assignment,
    format_name: str,
    params: dict[str, str] | None = None,
    layout_id: int | None = None,
    frozen_id: int | None = None,
) -> dict[str, str]:
    domain, path = _domain(assignment), path_of(assignment.job)
    selection, layout = Selection.from_params(domain, params or {}), _layout(domain, layout_id)
    path.parent.mkdir(mode=0o700, exist_ok=True)
    contents: Contents
    if frozen_id is None:
        contents = LiveContents(selection, design_of(layout, selection) if layout else None)
    elif frozen := frozen_reports(domain).filter(pk=frozen_id).first():
        contents = FrozenContents(frozen)
    else:
        raise UserError("The frozen report has been deleted.")
    with whole_file(path) as out, from_outside(assignment.report) as progress:
        watched: Any = _Watched(contents, progress)
        FORMATS[format_name].write(watched, out)
        assignment.renew()  # An erasure removes the job, and then its file must not appear.
    return {"name": f"{contents.name}.{format_name}"}


def freeze_report(
    assignment: Assignment, params: dict[str, str], layout_id: int | None, user_id: int | None
) -> dict[str, int]:
    domain, by = _domain(assignment), User.objects.filter(pk=user_id or 0).first()
    selection, layout = Selection.from_params(domain, params), _layout(domain, layout_id)
    frozen = freeze(
        selection, layout, by=by, key=assignment.job.key, progress=assignment.report, guard=assignment.publishing
    )
    return {"frozen": frozen.pk}


class _Watched:
    """Contents that report progress as their rows are read."""

    def __init__(self, contents: Contents, progress: Progress) -> None:
        self._contents, self._progress, self._done = contents, progress, 0

    def __getattr__(self, name: str) -> Any:
        return getattr(self._contents, name)

    def rows(self, kind: str) -> Iterator[Row]:
        total = self._contents.count
        for row in self._contents.rows(kind):
            self._done += 1
            if not self._done % 500:
                self._progress(self._done, max(total, round(self._done * 1.05)))
            yield row


def _domain(assignment: Assignment) -> Domain:
    return Domain.objects.select_related("query").get(pk=assignment.domain_id)


def _layout(domain: Domain, pk: int | None) -> Layout | None:
    layout = domain.report_layouts.filter(pk=pk).first() if pk else None
    if pk and layout is None:
        raise UserError("The report's layout has been deleted.")
    return layout
