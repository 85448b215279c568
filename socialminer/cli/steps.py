"""Steps that several commands share. Import this only once a store is open."""

from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from django.db.models import Count

from socialminer.analysis.topics.runs import runs_of
from socialminer.analysis.topics.work import unfitted_mentions
from socialminer.cli.extra_workers import Share, extra_workers
from socialminer.cli.progress import note, progress_bar
from socialminer.corpus import source_brands, work
from socialminer.corpus.domains import find_domain
from socialminer.corpus.ingest.imports import describe, start_import
from socialminer.corpus.models import Batch, Domain
from socialminer.corpus.select.selection import Selection
from socialminer.errors import UserError
from socialminer.jobs.kinds import JobKind, all_kinds
from socialminer.jobs.models import Job
from socialminer.jobs.requests import retry
from socialminer.jobs.worker import analysis_kinds, finish, work_off
from socialminer.sources.files.options import ReadOptions
from socialminer.wording import counted

# Anything less is analysed before another process has loaded its models.
_MENTIONS_WORTH_SHARING = 12_000
_BYTES_WORTH_SHARING = 300_000  # Of files, during whose import it can load them.


def existing_domain(name: str) -> Domain:
    if domain := find_domain(name):
        return domain
    names = ", ".join(f"“{known}”" for known in Domain.objects.order_by("name").values_list("name", flat=True)[:20])
    raise UserError(f"There is no domain called “{name}”" + (f"; there are {names}." if names else ", nor any other."))


def import_files(
    domain: Domain, paths: Sequence[Path], options: ReadOptions, *, filtered: bool = False, brand: str = ""
) -> list[str]:
    """Import the files and print their accounts. Returns a sentence for each one that was refused.

    `brand` is one of `source_brands.choices`.
    """
    batches = []
    for path in paths:
        with path.open("rb") as file:
            batches.append(start_import(domain, file, path.name, options, filtered=filtered))
        if brand:
            source_brands.declare(batches[-1].source, brand)
    with progress_bar(domain.pk):
        failed = finish(
            list(work.KINDS), Job.objects.filter(key__in=[batch.pk for batch in batches], domain_id=domain.pk)
        )
    refuse_if_any(failed)
    for path, batch in zip(paths, batches, strict=True):
        batch.refresh_from_db()
        if batch.read or not batch.error:
            _print_account(path, batch)
    return [batch.error for batch in batches if batch.error]


def workers_for(paths: Sequence[Path]) -> AbstractContextManager[Share | None]:
    """To hold from before these files' import until `analyse` has returned."""
    return extra_workers() if sum(path.stat().st_size for path in paths) >= _BYTES_WORTH_SHARING else nullcontext()


def analyse(domain: Domain, also: Collection[JobKind] = (), *, share: Share | None = None) -> None:
    """Return once the domain's analysis is complete. Jobs that failed before get another try."""
    retry(Job.objects.filter(domain_id=domain.pk, kind__in=[kind.name for kind in analysis_kinds(also)]))
    is_large = share is None and unfitted_mentions(domain) >= _MENTIONS_WORTH_SHARING
    with progress_bar(domain.pk), extra_workers() if is_large else nullcontext(share) as share:
        if share:
            share(domain.pk, also)
        failed = work_off(domain.pk, also)
    refuse_if_any(failed)
    domain.refresh_from_db()


def print_holdings(domain: Domain, before: int | None = None) -> None:
    """`before` is the count from which to tell how many articles are new."""
    everything = Selection(domain)
    count = everything.count()
    new = "" if before is None else f" ({max(count - before, 0):,} new)"
    print(f"{domain.name}: {counted(count, 'article')}{new} in {counted(runs_of(everything).count(), 'run')}.")


def _print_account(path: Path, batch: Batch) -> None:
    note(f"{path.name}: {describe(batch)}")
    for sentence in batch.notes:
        note(f"  {sentence}")
    reasons = batch.skipped_rows.values_list("reason").annotate(rows=Count("pk"))
    for reason, count in reasons.order_by("-rows", "reason"):
        note(f"  {count:,} skipped: {reason}")


def refuse_if_any(failed: list[Job]) -> None:
    if failed:
        raise UserError(f"{all_kinds()[failed[0].kind].label} failed. {failed[0].error}")
