"""Tables to download."""

from collections.abc import Iterable, Sequence

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from socialminer.corpus.db import chunks
from socialminer.sources.files.csv_writing import csv_lines

_LINES_PER_WRITE = 500


def csv_response(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> StreamingHttpResponse:
    """Streams the rows as `name`.csv."""
    body = map("".join, chunks(csv_lines(header, rows), _LINES_PER_WRITE))
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.csv")}
    return StreamingHttpResponse(body, content_type="text/csv; charset=utf-8", headers=headers)
