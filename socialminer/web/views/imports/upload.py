"""Taking files in, and the preview of a waiting file with the choices that correct it."""

from dataclasses import replace
from datetime import datetime
from itertools import count
from pathlib import PurePath
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from socialminer.accounts.models import Role, Team
from socialminer.corpus.domains import LONGEST_NAME, create_domain, delete_domain
from socialminer.corpus.ingest.uploads import receiving
from socialminer.corpus.ingest.uploads.models import Upload
from socialminer.corpus.ingest.uploads.receiving import receive
from socialminer.corpus.models import Domain
from socialminer.errors import UserError
from socialminer.sources.files.options import ReadOptions
from socialminer.sources.files.preview import Header, Preview, preview, read_header
from socialminer.sources.outlets import outlet_of
from socialminer.sources.records import Record, Skipped
from socialminer.web.forms import is_htmx
from socialminer.web.routing import domain_page, page, team_of
from socialminer.web.templatetags.imports import without_flags
from socialminer.web.views.imports.forms import MAIN_FIELDS, ReadingForm, UploadForm, chosen_options, readings

SHOWN_ROWS = 6


@require_POST
def upload(request: HttpRequest, domain: Domain) -> HttpResponse:
    _receive_all(request, domain, _form(request, domain))
    return next_step(domain)


@require_POST
def start_with_files(request: HttpRequest) -> HttpResponse:
    team, form = team_of(request), _form(request)
    domain = create_domain(team, form.cleaned_data["name"] or _name_after(str(request.FILES.getlist("files")[0]), team))
    if _receive_all(request, domain, form):
        return next_step(domain)
    delete_domain(domain)
    return redirect("start")


def next_step(domain: Domain) -> HttpResponse:
    """The newest file that waits for a check, or else the accounts."""
    waiting = domain.uploads.order_by("pk").last()
    return redirect("import-check", domain.slug, waiting.pk) if waiting else redirect("imports", domain.slug)


def _form(request: HttpRequest, domain: Domain | None = None) -> UploadForm:
    form = UploadForm(request.POST, domain=domain)
    if not request.FILES.getlist("files"):
        raise UserError("Choose a file first.", field="files")
    if not form.is_valid():
        field = next(iter(form.errors))
        raise UserError(f"{form[field].label}: {form.errors[field][0]}", field=field)
    return form


def _receive_all(request: HttpRequest, domain: Domain, form: UploadForm) -> int:
    """One refused file does not stop the others. Returns how many were taken."""
    taken = 0
    for file in request.FILES.getlist("files"):
        flags = {name: form.cleaned_data[name] for name in ("filtered", "check", "brand") if name in form.fields}
        try:
            receive(domain, file, str(file), form.options(), **flags)
            taken += 1
        except UserError as error:
            messages.error(request, without_flags(str(error)))
    return taken


def _name_after(file_name: str, team: Team) -> str:
    stem = PurePath(file_name.removesuffix(".gz")).stem
    words = " ".join(stem.replace("_", " ").split())[: LONGEST_NAME - 10] or "Import"
    base = words[0].upper() + words[1:]
    taken = {name.casefold() for name in team.domains.values_list("name", flat=True)}
    return next(name for n in count(1) if (name := base if n == 1 else f"{base} {n}").casefold() not in taken)


def check(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    if not (upload := domain.uploads.filter(pk=pk).first()):
        return _gone(request, domain)
    posted = request.method == "POST"
    options = chosen_options(request.POST) if posted else ReadOptions.from_json(upload.options)
    header = _header(upload, options)
    options = header.confirmed(options)
    reading = preview(upload.path, replace(options, local_zone=domain.time_zone), upload.name)
    # Files from anywhere share the plain columns, so one's time zone says nothing about the next.
    remember = "remember" in request.POST if posted else not (header.is_known or options.saved_from)
    if posted and reading.is_ready and not is_htmx(request):
        if remember:
            receiving.remember(upload, header, options)
        receiving.accept(upload, options)
        return next_step(domain)
    if posted and not reading.problem:
        domain.uploads.filter(pk=pk).update(options=options.to_json())
    context = {
        "upload": upload,
        "header": header,
        "reading": reading,
        "form": ReadingForm(header, options, remember=remember),
        "text_columns": header.layout.captions_of("text"),
        "readings": readings(reading.ambiguous),
        "unfolded": any(field not in MAIN_FIELDS for field, _ in options.columns),
        "raw_rows": header.sample[:SHOWN_ROWS],
        "saved_from": options.saved_from,
    }
    return render(request, "imports/check.html", context | _sample(reading))


@require_POST
def discard(request: HttpRequest, domain: Domain, pk: int) -> HttpResponse:
    if not (upload := domain.uploads.filter(pk=pk).first()):
        return _gone(request, domain)
    receiving.discard(upload)
    return next_step(domain)


def _gone(request: HttpRequest, domain: Domain) -> HttpResponse:
    """Where the browser's Back button, or a second tab, leads after the file has been dealt with."""
    messages.info(request, "That file is no longer waiting for a check: it has been imported or discarded.")
    accounts = redirect("imports", domain.slug)
    return HttpResponse(headers={"HX-Redirect": accounts.url}) if is_htmx(request) else accounts


def _header(upload: Upload, options: ReadOptions) -> Header:
    """A wrong sheet or encoding must leave a form in which to put it right. The stored choices are readable."""
    try:
        return read_header(upload.path, options, upload.name)
    except UserError:
        return read_header(upload.path, ReadOptions.from_json(upload.options), upload.name)


def _sample(reading: Preview) -> dict[str, Any]:
    records = [row for row in reading.rows if isinstance(row, Record)]
    shown = [
        {
            "record": record,
            "outlet": outlet_of(record.url, record.site),
            "timed": isinstance(record.published, datetime),
        }
        for record in records[:SHOWN_ROWS]
    ]
    return {
        "shown": shown,
        "rated": any(record.rating for record in records),
        "undated": sum(not record.published for record in records),
        "skipped": [row for row in reading.rows if isinstance(row, Skipped)],
    }


urlpatterns = [
    domain_page("imports/upload/", upload, "import-upload"),
    page("new/file/", start_with_files, "start-file"),
    domain_page("imports/check/<int:pk>/", check, "import-check", needs=Role.ANALYST),
    domain_page("imports/check/<int:pk>/discard/", discard, "import-discard"),
]
