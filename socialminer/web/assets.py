"""Serves plotly.js from the installed package: compressed once, and cached by the browser until its version changes."""

import gzip
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from django.http import HttpRequest, HttpResponse
from django.urls import reverse


@cache
def plotly_url() -> str:
    return f"{reverse('plotly')}?v={distribution('plotly').version}"


@cache
def _compressed() -> bytes:
    return gzip.compress(
        Path(str(distribution("plotly").locate_file("plotly/package_data/plotly.min.js"))).read_bytes(), 5
    )


def plotly_script(request: HttpRequest) -> HttpResponse:
    headers = {"Cache-Control": "private, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return HttpResponse(gzip.decompress(_compressed()), "text/javascript; charset=utf-8", headers=headers)
    return HttpResponse(_compressed(), "text/javascript; charset=utf-8", headers=headers | {"Content-Encoding": "gzip"})
