"""One HTML file with no script, which loads nothing. The application's preview is the same markup."""

from base64 import b64encode
from typing import IO, Any

from django.conf import settings
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe

from socialminer.reports.contents import Contents


def write(contents: Contents, out: IO[bytes]) -> None:
    out.write(document(contents).encode())


def document(contents: Contents, downloads: dict[str, str] | None = None) -> str:
    """`downloads` are addresses by label."""
    css = (settings.ASSETS_DIR / "static" / "css" / "report.css").read_text(encoding="utf-8")
    context = paper_context(contents) | {"css": mark_safe(css), "downloads": downloads}
    return render_to_string("reports/paper/document.html", context)


def paper_context(contents: Contents) -> dict[str, Any]:
    """What reports/paper/paper.html needs."""
    style = contents.style
    return {"report": contents.report, "colors": style.colors, "logo": b64encode(style.logo).decode()}
