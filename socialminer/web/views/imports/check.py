"""The preview of a waiting file, with the choices that correct it."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from socialminer.accounts.models import Role
from socialminer.corpus.models import Domain
from socialminer.corpus.uploads import receiving
from socialminer.corpus.uploads.models import Upload
from socialminer.errors import UserError
from socialminer.sources.files.options import ReadOptions
from socialminer.sources.files.preview import Header, Preview, preview, read_header
from socialminer.sources.outlets import outlet_of
from socialminer.sources.records import Record, Skipped
from socialminer.web.params import is_htmx
from socialminer.web.routing import domain_page
from socialminer.web.views.imports.forms import MAIN_FIELDS, ReadingForm, chosen_options, readings
from socialminer.web.views.imports.upload import next_step

SHOWN_ROWS = 6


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
    domain_page("imports/check/<int:pk>/", check, "import-check", needs=Role.ANALYST),
    domain_page("imports/check/<int:pk>/discard/", discard, "import-discard"),
]
