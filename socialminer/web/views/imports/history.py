"""What was imported, row by row, and undoing it."""

from collections import defaultdict

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from socialminer.corpus.annotations.human_work import count_work, worked_on
from socialminer.corpus.ingest.imports import is_idle, undo_import
from socialminer.corpus.ingest.removal import only_supplied_by
from socialminer.corpus.ingest.uploads.models import SavedLayout
from socialminer.corpus.models import Batch, BlogrollLink, Domain, Link, SkippedRow, Source
from socialminer.corpus.select.selection import Selection
from socialminer.corpus.work import UNDO_IMPORT
from socialminer.jobs.models import Job
from socialminer.sources.files import limits
from socialminer.sources.files.columns.header import FORMATS
from socialminer.web.downloads import csv_response
from socialminer.web.routing import domain_page
from socialminer.web.views.imports.forms import UploadForm

PAGE_SIZE = 25
_VENDORS = list(dict.fromkeys(format.name.partition(" (")[0] for format in FORMATS if not format.refusal))


def imports(request: HttpRequest, domain: Domain) -> HttpResponse:
    page = Paginator(_batches(domain).order_by("-pk"), PAGE_SIZE).get_page(request.GET.get("page"))
    reasons = defaultdict(list)
    skipped = SkippedRow.objects.filter(batch__in=list(page)).values("batch", "reason").annotate(rows=Count("pk"))
    for reason in skipped.order_by("-rows", "reason"):
        reasons[reason["batch"]].append(reason)
    undoing = Job.objects.filter(domain_id=domain.pk, kind=UNDO_IMPORT.name, state__in=Job.UNFINISHED)
    leaving = set(undoing.values_list("key", flat=True))
    rows = [
        {
            "batch": batch,
            "reasons": reasons[batch.pk],
            "is_idle": is_idle(batch),
            "leaving": str(batch.source_id) in leaving,
            "selection": Selection(domain, source=batch.source_id),
        }
        for batch in page
    ]
    context = {
        "page": page,
        "rows": rows,
        "form": UploadForm(domain=domain),
        "waiting": domain.uploads.order_by("pk"),
        "layouts": SavedLayout.objects.filter(team=domain.team_id).order_by("name"),
        "formats": _VENDORS,
        "largest": limits.MAX_FILE_BYTES,
    }
    return render(request, "imports/imports.html", context)


def skipped_rows(request: HttpRequest, domain: Domain, pk: int) -> StreamingHttpResponse:
    batch = get_object_or_404(_batches(domain), pk=pk)
    rows = batch.skipped_rows.order_by("pk").values_list("row", "reason", "content").iterator()
    return csv_response(f"Skipped rows of {batch.source.name}", ["row", "reason", "content"], rows)


def undo(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    """Says first what will go."""
    source = domain.sources.filter(kind=Source.FILE, pk=pk).first()
    if source is None:
        messages.info(request, "That file has been taken out already.")
    elif request.method == "POST":
        undo_import(source, keep_work="delete_work" not in request.POST)
    else:
        going = only_supplied_by(source)
        context = {
            "source": source,
            "uploads": source.batches.count(),
            "going": (count := going.count()),
            "staying": source.sightings.values("article").distinct().count() - count,
            "worked_on": len(worked_on(going)),
            "work": count_work(going),
            "links": sum(model.objects.filter(listed_in=source).count() for model in (Link, BlogrollLink)),
        }
        return render(request, "imports/undo.html", context)
    return redirect("imports", domain.slug)


@require_POST
def remove_upload(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    batch = get_object_or_404(_batches(domain), pk=pk)
    if not is_idle(batch):
        return redirect("import-undo", domain.slug, batch.source_id)
    batch.delete()
    messages.success(request, f"That upload of {batch.source.name} had added nothing, so only its line was removed.")
    return redirect("imports", domain.slug)


@require_POST
def forget_layout(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    layout = get_object_or_404(SavedLayout, team=domain.team_id, pk=pk)
    layout.delete()
    messages.success(request, f"Files like {layout.name} will be shown for a check again.")
    return redirect("imports", domain.slug)


def _batches(domain: Domain) -> QuerySet[Batch]:
    return Batch.objects.filter(source__domain=domain, source__kind=Source.FILE).select_related("source")


urlpatterns = [
    domain_page("imports/", imports, "imports"),
    domain_page("imports/<int:pk>/skipped.csv", skipped_rows, "import-skipped"),
    domain_page("imports/<int:pk>/remove/", remove_upload, "import-remove"),
    domain_page("imports/files/<int:pk>/undo/", undo, "import-undo"),
    domain_page("imports/layouts/<int:pk>/forget/", forget_layout, "import-forget"),
]
